# packaging/build stages the files, and defines "package_version" and "scripts".
%global _binary_payload w1.gzdio
%global _binary_filedigest_algorithm 8
%global _build_id_links none
%global _buildhost localhost
%global _rpmfilename %%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm
# The runtime's own libraries are neither offered to other packages nor asked of them.
%global __requires_exclude ^lib(java|jli|jvm|net|nio)[.]so

Name: nightgrid-agent
Version: %{package_version}
Release: 1
Summary: Lends this workstation to an HPC queue while its owner is away
License: Unspecified
AutoProv: no
# RHEL and SUSE both use these names. rpmbuild adds the shared libraries by their symbol versions.
Requires: systemd >= 239, util-linux >= 2.32, nftables, ca-certificates
Requires: bash, coreutils, findutils, grep, sed, tar
Requires(post): systemd, ca-certificates, coreutils
Requires(preun): systemd, nftables, coreutils, findutils, sed
Requires(postun): coreutils, findutils

%description
The agent, the launcher of MPI jobs and the owner's nightgrid-desktop command,
with a Java runtime of their own.

%pre -f %{scripts}/pre

%post -f %{scripts}/post

%preun -f %{scripts}/preun

%postun -f %{scripts}/postun

%files
%defattr(-,root,root,-)
%dir /etc/nightgrid
/usr/bin/*
/usr/lib/nightgrid
/usr/lib/systemd/logind.conf.d
/usr/lib/systemd/system/*
/usr/share/nightgrid

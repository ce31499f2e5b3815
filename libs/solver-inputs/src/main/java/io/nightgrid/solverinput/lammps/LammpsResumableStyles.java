package io.nightgrid.solverinput.lammps;

import java.util.Set;

/**
 * The commands and styles through which a run is known to resume: each has no state, or keeps all
 * of it in a restart file.
 */
public final class LammpsResumableStyles {
  /** Commands that must come before the box is made. */
  public static final Set<String> BEFORE_BOX =
      setOf("units dimension boundary atom_style atom_modify newton processors box");

  /** Commands that make the box. A restart file holds all that they do. */
  public static final Set<String> MAKE_BOX = setOf("create_box read_data read_restart");

  /** Further commands whose effect lasts, and which a resume therefore gives again. */
  public static final Set<String> SETTINGS =
      setOf(
          """
          angle_coeff angle_style bond_coeff bond_style clear comm_modify comm_style compute
          compute_modify dielectric dihedral_coeff dihedral_style dump dump_modify echo fix fix_modify
          improper_coeff improper_style kspace_modify kspace_style lattice mass min_modify min_style
          molecule neigh_modify neighbor next pair_coeff pair_modify pair_style region restart
          special_bonds thermo thermo_modify thermo_style timestep uncompute undump unfix variable
          """);

  /** Commands that steer the script, or whose whole effect is in the atoms or in a file. */
  static final Set<String> ACTIONS =
      setOf(
          """
          balance change_box create_atoms create_bonds delete_atoms delete_bonds displace_atoms group
          if info jump label log minimize pair_write print quit replicate reset_atom_ids reset_mol_ids
          reset_timestep run run_style set shell velocity write_coeff write_data write_dump
          write_restart
          """);

  static final Set<String> ATOMS =
      setOf("angle atomic bond charge dipole ellipsoid full hybrid molecular sphere");

  static final Set<String> VARIABLES =
      setOf("atom delete equal format getenv index internal loop string vector");

  static final Set<String> FIXES =
      setOf(
          """
          addforce ave/atom ave/chunk ave/histo ave/time aveforce balance box/relax deform deposit
          efield ehex enforce2d freeze gravity halt heat indent langevin lineforce momentum move nph
          nph/asphere nph/sphere npt npt/asphere npt/sphere nve nve/asphere nve/limit nve/noforce
          nve/sphere nvt nvt/asphere nvt/sllod nvt/sphere planeforce press/berendsen print rattle rigid
          rigid/nve rigid/nve/small rigid/small setforce shake spring spring/self temp/berendsen
          temp/rescale viscous wall/gran wall/harmonic wall/lj1043 wall/lj126 wall/lj93 wall/morse
          wall/reflect wall/region
          """);

  static final Set<String> COMPUTES =
      setOf(
          """
          angle angle/local bond bond/local centro/atom centroid/stress/atom chunk/atom cluster/atom
          cna/atom com com/chunk contact/atom coord/atom dihedral dihedral/local displace/atom
          erotate/asphere erotate/rigid erotate/sphere group/group gyration gyration/chunk heat/flux
          improper ke ke/atom ke/rigid msd orientorder/atom pair pair/local pe pe/atom pressure
          property/atom property/local rdf reduce reduce/region slice stress/atom temp temp/asphere
          temp/com temp/cs temp/deform temp/partial temp/profile temp/ramp temp/region temp/sphere vacf
          """);

  static final Set<String> DUMPS = setOf("atom cfg custom image local xyz");

  /** Pair styles whose settings and coefficients are in a restart file. */
  public static final Set<String> STORED_PAIRS =
      setOf(
          """
          born born/coul/dsf born/coul/dsf/cs born/coul/long born/coul/long/cs born/coul/wolf
          born/coul/wolf/cs buck buck/coul/cut buck/coul/long colloid coul/cut coul/debye coul/dsf
          coul/long coul/wolf gayberne gran/hertz/history gran/hooke gran/hooke/history
          lj/charmm/coul/charmm lj/charmm/coul/long lj/charmmfsw/coul/long lj/class2
          lj/class2/coul/cut lj/class2/coul/long lj/cut lj/cut/coul/cut lj/cut/coul/debye
          lj/cut/coul/dsf lj/cut/coul/long lj/cut/dipole/cut lj/cut/tip4p/long lj/expand morse none
          resquared soft yukawa zero
          """);

  /** Pair styles that get their coefficients from pair_coeff commands again. */
  static final Set<String> REPLAYED_PAIRS =
      setOf(
          """
          adp airebo airebo/morse atm eam eam/alloy eam/fs eim hybrid hybrid/overlay nb3b/harmonic
          rebo sw table tersoff tersoff/mod tersoff/mod/c tersoff/zbl vashishta vashishta/table zbl
          """);

  /** Styles of bonds, angles, dihedrals and impropers that are in a restart file. */
  public static final Set<String> STORED_BONDED =
      setOf(
          """
          charmm charmmfsw class2 cosine cosine/squared cvff fene fene/expand gromos harmonic morse
          multi/harmonic none opls umbrella zero
          """);

  static final Set<String> REPLAYED_BONDED = setOf("hybrid table");

  static final Set<String> KSPACE = setOf("ewald msm none pppm pppm/cg pppm/tip4p");

  private LammpsResumableStyles() {}

  static Set<String> setOf(String words) {
    return Set.of(words.strip().split("\\s+"));
  }
}

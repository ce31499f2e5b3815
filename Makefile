# Every target sets up what it needs first.
.PHONY: help setup test-tools build package images push-images test test-solvers test-kind demo soak up down format crds clean

help: ## List these targets
	@sed -n 's/^\([a-z%-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-20s %s\n", $$1, $$2}'

setup: ## Put the Kubernetes tools in .tools/; install Open MPI and LAMMPS if they are missing
	@hack/setup

test-tools:
	@hack/setup tests

build: setup ## Put the commands in bin/
	@echo "Building the commands in bin/."
	@mvn --quiet -Dquick -Dmaven.test.skip package

package: setup ## Put the desktop's .deb and tarball, the plugin's tarball and the chart in dist/
	@echo "Building the commands in bin/, and the packages in dist/."
	@mvn --quiet -Dquick -Dmaven.test.skip --activate-profiles dist package
	@.tools/bin/helm package charts/nightgrid --destination dist

images: build ## Put the operator's and the launcher's image in dist/; BASE_IMAGE may be set
	@packaging/images/build tar

push-images: build ## Push both images: make push-images IMAGE_PREFIX=HOST/nightgrid
	@packaging/images/build push

test: test-tools ## Check format, lint and nullness, then run the unit and end-to-end tests
	@hack/lint-scripts
	mvn --threads 2 clean verify

test-solvers: ## Interrupt LAMMPS, GROMACS and OpenFOAM on public examples; its last line is JSON
	@hack/setup solvers
	@exec hack/test-solvers

test-kind: ## Run the end-to-end scenarios on Kind; needs Docker and root
	@hack/kind/test

demo: build ## Run one night on a local cluster, and clean up
	@exec hack/isolated/bin/java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -jar bin/nightgrid-local demo

soak: build test-tools ## Run nights of random faults, as root; options go in SOAK, such as SOAK=--seed=7
	@exec hack/soak $(SOAK)

up: build ## Start a local cluster and leave it running; then: . .local/env
	@bin/nightgrid-local up

down: ## Stop that cluster and remove its files
	@if [ -d .local ]; then bin/nightgrid-local down; else echo "No cluster is up."; fi

bench-%: build ## Run a benchmark, such as bench-plan; its last line is JSON
	@exec hack/bench $*

bench-agent: package
bench-checkpoint: test-tools

format: ## Format the Java code
	mvn --quiet spotless:apply

crds: ## Write the CRDs in charts/ and docs/api.md from the Java types
	mvn --quiet -Dquick --projects crds test -Dcrds.write

clean: down ## Remove what the build made, except .tools/
	rm -rf bin dist target */target */*/target

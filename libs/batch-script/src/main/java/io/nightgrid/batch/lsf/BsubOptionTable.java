package io.nightgrid.batch.lsf;

import static io.nightgrid.batch.model.CommonMessages.CANNOT_HONOR;
import static io.nightgrid.batch.model.CommonMessages.NOT_EXCLUSIVE;
import static io.nightgrid.batch.model.CommonMessages.NO_DEADLINE;
import static io.nightgrid.batch.model.CommonMessages.NO_EFFECT;
import static io.nightgrid.batch.model.CommonMessages.NO_GPUS;
import static io.nightgrid.batch.model.CommonMessages.NO_LICENSES;
import static io.nightgrid.batch.model.CommonMessages.NO_MAIL;
import static io.nightgrid.batch.model.CommonMessages.NO_NAMED_HOSTS;
import static io.nightgrid.batch.model.CommonMessages.NO_PRIORITY;
import static io.nightgrid.batch.model.CommonMessages.NO_STAGING;
import static io.nightgrid.batch.model.CommonMessages.USE_WAIT;

import io.nightgrid.batch.model.OptionTable;

/** The options of bsub in LSF 10.1. The rules for repeats are OpenLava's. */
final class BsubOptionTable {
  static final OptionTable OPTIONS =
      new OptionTable("LSF")
          .firstWins("-n= -W= -We= -c= -M= -S= -C= -D= -F=")
          .lastWins("-q= -J= -i=|-is= -o=|-oo= -e=|-eo= -cwd= -L= -G= -P= -H -wa= -r|-rn")
          .lastWins("-w= -b= -Ep= -env=")
          .repeatable("-R= -f= -a=")
          .ignored("-N -Ne -B -u= -notify=", NO_MAIL)
          .ignored("-x", NOT_EXCLUSIVE)
          .ignored("-sp= -sla= -U=", NO_PRIORITY)
          .ignored("-Lp=", NO_LICENSES)
          .ignored("-K -I", USE_WAIT)
          .ignored("-t=", NO_DEADLINE)
          .ignored("-wt=", "A job is warned one checkpoint slot before it must leave its host.")
          .ignored("-v= -p= -T= -hl", "Nightgrid sets no such limit.")
          .ignored("-ul", "A job always gets the submitter's limits.")
          .ignored("-app=", "Nightgrid has no application profiles. Check what this one sets up.")
          .ignored("-outdir=", "Nightgrid makes only the folders of the files of -o and -e.")
          .ignored("-Q=", "A job that fails is run again only by kubectl nightgrid retry.")
          .ignored(
              "-k=",
              "Nightgrid runs no echkpnt. If the script saves its own state, write -r and -wa SIGNAL.")
          .ignored(
              "-g= -Jd= -ti -ar -rnc= -mig= -s= -Zs -tty -ext= -extsched= -clusters=", NO_EFFECT)
          .ignored(
              "-freq= -network= -eptl= -ptl= -rcacct= -alloc_flags= -core_isolation=", NO_EFFECT)
          .ignored(
              "-cn_cu= -cn_mem= -csm= -jsm= -ln_mem= -ln_slots= -smt= -step_cgroup=", NO_EFFECT)
          .refused("-gpu=", NO_GPUS)
          .refused("-m= -hostfile=", NO_NAMED_HOSTS)
          .refused("-data= -datagrp= -datachk -stage=", NO_STAGING)
          .refused("-nnodes=", "Nightgrid gives cores, and not whole hosts. Ask for them with -n.")
          .refused("-E=", "Nightgrid runs nothing before the script. Move the command into it.")
          .refused("-Ip -Is -IS -ISp -ISs -IX -XF", "A job has no terminal or display. Remove it.")
          .refused("-jsdl= -jsdl_strict= -json= -yaml= -pack= -h -V", CANNOT_HONOR);

  private BsubOptionTable() {}
}

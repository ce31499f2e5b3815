package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;

/** What may differ between releases of MPP LS-DYNA. {@code verify-solver} tests these on a site. */
public record LsDynaSettings(
    @Default("d3kil")
        @Pattern(LsDynaSettings.FILE_NAME)
        @Size(max = 64)
        @JsonPropertyDescription("The file that steers a running solver. Some releases want D3KIL.")
        String switchFile,
    @Default("false")
        @JsonPropertyDescription(
            "Whether a job id goes before the switch file's name, as in front.d3kil.")
        boolean switchFileHasJobId,
    @Default("bg_switch")
        @Pattern(LsDynaSettings.FILE_NAME_OR_NONE)
        @Size(max = 64)
        @JsonPropertyDescription(
            "The script whose presence shows that rank 0 takes a switch on SIGINT. Empty to send no signal.")
        String switchScript,
    @Default("1m")
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @JsonPropertyDescription("How long a solver that is computing may take to obey a switch.")
        String switchTimeout,
    @Default("sw3.")
        @Pattern(LsDynaSettings.SWITCH)
        @Size(max = 16)
        @JsonPropertyDescription(
            "The switch to dump and go on. Empty to rely on RUNRSF sets alone.")
        String dumpSwitch,
    @Default("sw1.")
        @Pattern(LsDynaSettings.SWITCH)
        @Size(min = 1, max = 16)
        @JsonPropertyDescription("The switch to dump and stop.")
        String stopSwitch,
    @Default("sw2.")
        @Pattern(LsDynaSettings.SWITCH)
        @Size(max = 16)
        @JsonPropertyDescription(
            "A harmless switch, sent to learn that all ranks are past a dump. Empty to send"
                + " none.")
        String statusSwitch,
    @Default("30s")
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @JsonPropertyDescription("When a job that has no checkpoint is asked for its first.")
        String firstCheckpointAfter,
    @Default("2s")
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @JsonPropertyDescription(
            "How long a dump's files must stay unchanged before they are taken.")
        String settleTime,
    @Default("d3dump")
        @Pattern(LsDynaSettings.FILE_NAME)
        @Size(max = 64)
        @JsonPropertyDescription("How the files of a dump begin, as in d3dump01.0000.")
        String dumpName,
    @Default("runrsf")
        @Pattern(LsDynaSettings.FILE_NAME)
        @Size(max = 64)
        @JsonPropertyDescription("How the files of a RUNRSF set begin.")
        String runningRestartName,
    @Default("[\"d3full\", \"runfull\"]")
        @Size(max = 16)
        @JsonPropertyDescription(
            "How the files for full-deck restarts begin. Only a finished run's last one is kept.")
        List<String> fullDumpNames,
    @Default("[\"binout\", \"scr\"]")
        @Size(max = 16)
        @JsonPropertyDescription(
            "Other files that end in a rank's number, and follow that rank to its next " + "host.")
        List<String> rankFileNames,
    @Default("mes")
        @Pattern(LsDynaSettings.FILE_NAME)
        @Size(max = 64)
        @JsonPropertyDescription("How each rank's log begins, as in mes0000.")
        String logName,
    @Default("0")
        @Min(0)
        @Max(999_999_999)
        @JsonPropertyDescription(
            "Time steps between RUNRSF sets, for decks that lack the card. 0 adds no "
                + "wrapper deck.")
        long addRunningRestartCycles,
    @Default("2")
        @Min(2)
        @Max(99)
        @JsonPropertyDescription(
            "How many RUNRSF sets the wrapper deck has the solver use in rotation.")
        int addRunningRestartFiles,
    @Default("true")
        @JsonPropertyDescription("Whether a job that turns dumps off fails before it starts.")
        boolean refuseNoDump,
    @Default("")
        @Pattern("^[-_.A-Za-z0-9]*$")
        @Size(max = 16)
        @JsonPropertyDescription("What follows the dump's name in r=, such as .0000.")
        String resumeSuffix,
    @Default("[]")
        @Size(max = 16)
        @JsonPropertyDescription("Options that a resume must not repeat, such as memory2 or p.")
        List<String> omitOnResume,
    @Default("pfile")
        @Pattern(LsDynaSettings.FILE_NAME_OR_NONE)
        @Size(max = 64)
        @JsonPropertyDescription(
            "The pfile that the solver reads when p= names none. Empty for none.")
        String defaultPfile,
    @Default("true")
        @JsonPropertyDescription(
            "Whether lstc_reduce is added, so that results don't depend on where ranks run.")
        boolean lstcReduce,
    @Default("[\"libmppdyna*.so\"]")
        @Size(max = 16)
        @JsonPropertyDescription(
            "Libraries that count as part of the build: absolute paths, or patterns for "
                + "names in the executable's folder and on LD_LIBRARY_PATH.")
        List<String> libraries,
    @Default("termination time reached")
        @Size(min = 4, max = 128)
        @JsonPropertyDescription(
            "The line of a run that reached its end time. Spaces and letter case never " + "count.")
        String finishedText,
    @Default("Normal termination")
        @Size(min = 4, max = 128)
        @JsonPropertyDescription("The banner of any orderly end.")
        String normalText,
    @Default("Error termination")
        @Size(min = 4, max = 128)
        @JsonPropertyDescription("The banner of a failed run.")
        String errorText,
    @Default(
            "[\"License routines forcing premature\", \"License client cannot find\", \"License "
                + "checkout failed\", \"Licensed number of users already reached\"]")
        @Size(max = 16)
        @JsonPropertyDescription(
            "Phrases that show that a licence was refused. The job then waits and tries "
                + "again.")
        List<String> licenseDeniedText,
    @Default("lstc_qkill")
        @Size(max = 1024)
        @JsonPropertyDescription(
            "The program that frees a killed run's licences, given PID@HOST. Empty for " + "none.")
        String licenseRelease,
    @Default("2h")
        @Pattern(SchemaPatterns.DURATION)
        @Size(min = 2, max = 24)
        @JsonPropertyDescription(
            "How long a killed run may hold its licences. After that no release is tried.")
        String licenseHeldFor) {

  static final String FILE_NAME = "^[A-Za-z0-9][-_.A-Za-z0-9]*$";
  static final String FILE_NAME_OR_NONE = "^([A-Za-z0-9][-_.A-Za-z0-9]*)?$";
  static final String SWITCH = "^[.A-Za-z0-9]*$";
}

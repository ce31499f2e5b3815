package io.nightgrid.launcher.gang;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Snapshot;
import io.nightgrid.launcher.dialect.Complaint;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.DumpFile;
import io.nightgrid.launcher.dialect.Exit;
import io.nightgrid.launcher.dialect.RankRequest;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the leader and its followers tell each other. Only the leader makes requests. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(Message.Hello.class),
  @JsonSubTypes.Type(Message.Beat.class),
  @JsonSubTypes.Type(Message.Stop.class),
  @JsonSubTypes.Type(Message.End.class),
  @JsonSubTypes.Type(Message.Inspect.class),
  @JsonSubTypes.Type(Message.Build.class),
  @JsonSubTypes.Type(Message.Borrow.class),
  @JsonSubTypes.Type(Message.Listen.class),
  @JsonSubTypes.Type(Message.Listening.class),
  @JsonSubTypes.Type(Message.Dial.class),
  @JsonSubTypes.Type(Message.HangUp.class),
  @JsonSubTypes.Type(Message.Prepare.class),
  @JsonSubTypes.Type(Message.RunDaemon.class),
  @JsonSubTypes.Type(Message.Exited.class),
  @JsonSubTypes.Type(Message.Survey.class),
  @JsonSubTypes.Type(Message.Surveyed.class),
  @JsonSubTypes.Type(Message.Discard.class),
  @JsonSubTypes.Type(Message.ReadLogs.class),
  @JsonSubTypes.Type(Message.Complaints.class),
  @JsonSubTypes.Type(Message.CutAt.class),
  @JsonSubTypes.Type(Message.Whole.class),
  @JsonSubTypes.Type(Message.Upload.class),
  @JsonSubTypes.Type(Message.Uploaded.class),
  @JsonSubTypes.Type(Message.ProbeRanks.class),
  @JsonSubTypes.Type(Message.Ready.class),
  @JsonSubTypes.Type(Message.AskRanks.class),
  @JsonSubTypes.Type(Message.Resume.class),
  @JsonSubTypes.Type(Message.ReadNotes.class),
  @JsonSubTypes.Type(Message.Notes.class),
  @JsonSubTypes.Type(Message.Halt.class),
  @JsonSubTypes.Type(Message.Ranks.class),
  @JsonSubTypes.Type(Message.Done.class),
  @JsonSubTypes.Type(Message.Refused.class)
})
public sealed interface Message {
  /** A follower's first words. */
  record Hello(int host) implements Message {}

  /** Sent by either end when it has nothing else to say. */
  record Beat() implements Message {}

  /** From a follower that was told to stop. */
  record Stop() implements Message {}

  /** From the leader: the attempt is over. */
  record End(AttemptOutcome outcome) implements Message {}

  /** Request: check that the solver and the storage can be used. Answered by {@link Build}. */
  record Inspect() implements Message {}

  /** Identifies the executable on one host. */
  record Build(String id) implements Message {}

  /** Request: start from a dump of the job that restartFrom names. Answered by {@link Done}. */
  record Borrow(Manifest source) implements Message {}

  /** Request: listen in MPI's range of ports. Answered by {@link Listening}. */
  record Listen() implements Message {}

  /** Where one host waits to be dialled. */
  record Listening(String address, List<Integer> ports) implements Message {}

  /** Request: dial every other host, given in the gang's order. Answered by {@link Done}. */
  record Dial(List<Listening> hosts) implements Message {}

  /** Request: leave those ports to MPI. Answered by {@link Done}. */
  record HangUp() implements Message {}

  /** Request: restore a checkpoint, or else stage the inputs. Answered by {@link Done}. */
  record Prepare(@Nullable Manifest checkpoint) implements Message {}

  /** Request: run MPI's daemon, given as shell text. Answered by {@link Exited} when it ends. */
  record RunDaemon(String command) implements Message {}

  /** A daemon's exit status. */
  record Exited(int status) implements Message {}

  /** Request: describe the dump files here. Answered by {@link Surveyed}. */
  record Survey() implements Message {}

  /** The dump files of one host's ranks. */
  record Surveyed(List<DumpFile> files) implements Message {}

  /** Request: delete the dump that was set aside. Answered by {@link Done}. */
  record Discard() implements Message {}

  /** Request: look for errors in the ranks' own logs. Answered by {@link Complaints}. */
  record ReadLogs() implements Message {}

  /** The errors of one host's ranks. */
  record Complaints(List<Complaint> found) implements Message {}

  /** Request: list the files to save, with a dump or without. Answered by {@link Whole}. */
  record CutAt(@Nullable Dump dump) implements Message {}

  /** Whether this host's part of the dump was complete, and so has been listed. */
  record Whole(boolean whole) implements Message {}

  /** Request: copy the listed files to the store. Answered by {@link Uploaded}. */
  record Upload(int number, Snapshot base) implements Message {}

  /** What one host has made durable. */
  record Uploaded(Snapshot snapshot) implements Message {}

  /** Request: say whether the ranks can take this request now. Answered by {@link Ready}. */
  record ProbeRanks(RankRequest request) implements Message {}

  /** Whether one host's ranks can take a request for a checkpoint. */
  record Ready(boolean ready) implements Message {}

  /** Request: ask the ranks for a checkpoint. Answered by {@link Done}. */
  record AskRanks(RankRequest request) implements Message {}

  /** Request: go on from the dump that the ranks left as they exited. Answered by {@link Done}. */
  record Resume(Dump dump) implements Message {}

  /** Request: hand over the notes for the job's user. Answered by {@link Notes}. */
  record ReadNotes() implements Message {}

  /** The notes that one host has made since it was last asked. */
  record Notes(List<String> lines) implements Message {}

  /** Request: end every process of the job. Answered by {@link Ranks}. */
  record Halt() implements Message {}

  /** The ranks of one host that had ended by themselves. */
  record Ranks(List<Exit.Rank> ended) implements Message {}

  /** A request has been carried out. */
  record Done() implements Message {}

  /** The answer to any request that failed. */
  record Refused(Fault fault, String message) implements Message {}

  /** Why a request failed. */
  enum Fault {
    JOB,
    INPUT_CHANGED,
    CHECKPOINT,
    HOST
  }
}

package io.nightgrid.launcher.gang;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import io.nightgrid.protocol.wire.VersionedJson;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class GangMessageTest {
  @Test
  void typeIdsAreThoseThatOtherReleasesSend() {
    assertThat(
            Arrays.stream(GangMessage.class.getAnnotation(JsonSubTypes.class).value())
                .map(type -> type.name().isEmpty() ? type.value().getSimpleName() : type.name()))
        .contains(
            """
          Hello Beat Stop End Inspect Build Borrow Listen Listening Dial HangUp Prepare OpenStore
          ProbeStore StartTask ReadTask TaskOutput WriteTask SignalTask AwaitTask
          Exited Survey Surveyed Discard ReadLogs Complaints CutAt Whole Upload Uploaded ProbeRanks
          Ready AskRanks Resume ReadNotes Notes Halt Ranks Done Refused"""
                .split("\\s+"));
  }

  @Test
  void messageIsWrittenAndReadByItsTypeId() throws Exception {
    String line =
        """
        {"version":1,"id":7,"message":{"type":"Whole","whole":true}}""";
    var envelope = new GangConnection.Envelope(1, 7, new GangMessage.Captured(true));

    assertThat(VersionedJson.write(envelope)).isEqualTo(line);
    assertThat(GangConnection.parse(line)).isEqualTo(envelope);
  }
}

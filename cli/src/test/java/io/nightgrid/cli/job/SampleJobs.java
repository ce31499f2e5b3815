package io.nightgrid.cli.job;

import io.nightgrid.kubectl.ApiJson;

/** Jobs as the API server would send them, from JSON in single quotes. */
public final class SampleJobs {
  public static final String ENDED = "'finishedAt': '2027-01-05T04:00:00Z'";

  private SampleJobs() {}

  public static DynaJobView job(String name, String spec, String status) {
    String json =
        """
        {'metadata': {'name': '%s', 'uid': '%s', 'namespace': 'crash',
                      'creationTimestamp': '2027-01-04T18:00:00Z'},
         'spec': {%s}, 'status': {%s}}"""
            .formatted(name, name, spec, status);
    return DynaJobView.of(ApiJson.read(json.replace('\'', '"')));
  }

  public static DynaJobView ended(String name, String spec, String phase) {
    return job(name, spec, "'phase': '" + phase + "', " + ENDED);
  }
}

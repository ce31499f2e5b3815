package io.nightgrid.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DesktopPoolSpec;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.JobQueueSpec;
import io.nightgrid.api.v1alpha1.SolverSpec;
import io.nightgrid.api.v1alpha1.SolverStatus;
import io.nightgrid.api.v1alpha1.TimeWindowSpec;
import io.nightgrid.api.v1alpha1.TimeWindowStatus;
import io.nightgrid.api.v1alpha1.UsageRecordSpec;
import java.net.URLEncoder;
import java.util.List;

/** A kind of Nightgrid resource: where the API serves it, and the records that it binds to. */
public record ApiKind<S, T>(String plural, Class<S> specType, Class<T> statusType) {
  public static final String API_VERSION = ApiNames.GROUP + "/" + ApiNames.V1ALPHA1;

  public static final ApiKind<DynaJobSpec, DynaJobStatus> DYNA_JOB =
      new ApiKind<>("dynajobs", DynaJobSpec.class, DynaJobStatus.class);
  public static final ApiKind<SolverSpec, SolverStatus> SOLVER =
      new ApiKind<>("solvers", SolverSpec.class, SolverStatus.class);
  public static final ApiKind<JobQueueSpec, NoStatus> JOB_QUEUE =
      new ApiKind<>("jobqueues", JobQueueSpec.class, NoStatus.class);
  public static final ApiKind<DesktopPoolSpec, DesktopPoolStatus> DESKTOP_POOL =
      new ApiKind<>("desktoppools", DesktopPoolSpec.class, DesktopPoolStatus.class);
  public static final ApiKind<TimeWindowSpec, TimeWindowStatus> TIME_WINDOW =
      new ApiKind<>("timewindows", TimeWindowSpec.class, TimeWindowStatus.class);
  public static final ApiKind<UsageRecordSpec, NoStatus> USAGE_RECORD =
      new ApiKind<>("usagerecords", UsageRecordSpec.class, NoStatus.class);

  /** Returns the name by which kubectl's verbs take the kind, such as dynajobs.nightgrid.io. */
  public String resource() {
    return plural + "." + ApiNames.GROUP;
  }

  /** Returns the kind's path in a namespace, or in the whole cluster if the namespace is empty. */
  public String path(String namespace) {
    String scope = namespace.isEmpty() ? "" : "/namespaces/" + URLEncoder.encode(namespace, UTF_8);
    return "/apis/" + API_VERSION + scope + "/" + plural;
  }

  /** Binds one resource, as leniently as {@link ApiJson#bind} does. */
  public ApiResource<S, T> bind(JsonNode json) {
    return new ApiResource<>(
        ObjectMetadata.of(json),
        ApiJson.bind(json.path("spec"), specType),
        ApiJson.bind(json.path("status"), statusType),
        json);
  }

  public List<ApiResource<S, T>> bindItems(JsonNode list) {
    return ApiJson.items(list).map(this::bind).toList();
  }

  /** Returns all the cluster's resources of this kind, in one request. */
  public List<ApiResource<S, T>> list(Kubectl kubectl) {
    return bindItems(kubectl.getRaw(path("")));
  }

  /** The status of a kind that has none. */
  public record NoStatus() {}
}

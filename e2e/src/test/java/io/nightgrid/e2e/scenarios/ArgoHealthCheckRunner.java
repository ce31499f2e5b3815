package io.nightgrid.e2e.scenarios;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;

/** Runs the example's health checks in the real lua, with as few globals as Argo CD gives them. */
final class ArgoHealthCheckRunner {
  private final LocalKubectl kubectl;
  private final JsonNode settings;

  /** Takes the scripts from the ConfigMap that the example's component makes of an empty one. */
  ArgoHealthCheckRunner(LocalKubectl kubectl, Path folder) {
    this.kubectl = kubectl;
    UncheckedFiles.write(
        folder.resolve("cm.yaml"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm}}");
    UncheckedFiles.write(
        folder.resolve("kustomization.yaml"),
        "{resources: [cm.yaml], components: ['%s']}"
            .formatted(folder.relativize(CheckoutPaths.file("examples/gitops/argocd"))));
    settings =
        read(
            ForegroundProcess.run(CheckoutPaths.tool("kustomize"), "build", folder.toString())
                .orFail());
  }

  /** Returns the health and the message of an object in the cluster, such as "dynajob/front". */
  String of(String object) {
    return judge(kubectl.run("get", object, "--output=json"));
  }

  String judge(String json) {
    JsonNode object = read(json);
    String key = "resource.customizations.health.nightgrid.io_" + object.path("kind").asText();
    String program =
        """
        local health = assert(load(%s, "check", "t", {obj = %s, ipairs = ipairs}))()
        print(health.status, health.message)
        """
            .formatted(lua(settings.path("data").required(key)), lua(object));
    return ForegroundProcess.run(new ProcessBuilder(CheckoutPaths.tool("lua"), "-"), program)
        .orFail();
  }

  private static String lua(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> "[ [==[%s]==] ] = %s".formatted(field.getKey(), lua(field.getValue())))
          .collect(joining(", ", "{", "}"));
    }
    if (value.isArray()) {
      return value.valueStream().map(ArgoHealthCheckRunner::lua).collect(joining(", ", "{", "}"));
    }
    return value.isTextual() ? "[==[" + value.asText() + "]==]" : value.asText("nil");
  }

  private static JsonNode read(String text) {
    return Uncheck.get(() -> new YAMLMapper().readTree(text));
  }
}

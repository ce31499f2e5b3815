package io.nightgrid.operator.deserialization;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Reads a custom resource without its spec if it doesn't fit its type, or makes no sense. The
 * client would otherwise end the watch on the whole kind, and fail again at every start. The schema
 * keeps such resources out, but another release's CRD may admit what this one can't read.
 */
@Singleton
public final class LenientResourceDeserializer implements KubernetesClientObjectMapperCustomizer {
  /** The reason in the conditions and Events of an unreadable resource. */
  public static final String REASON = "Unreadable";

  /** An annotation of the copy in memory, which is never written back. */
  private static final String FAULT = "nightgrid.io/unreadable";

  /** Returns whether the resource has no spec to act on. Every CRD requires one. */
  public static boolean isUnreadable(HasMetadata resource) {
    return resource instanceof CustomResource<?, ?> custom && custom.getSpec() == null;
  }

  public static String whyUnreadable(HasMetadata resource) {
    return "It is ignored, because this release can't read its %s. Correct that, or upgrade the operator."
        .formatted(resource.getMetadata().getAnnotations().getOrDefault(FAULT, "spec"));
  }

  @Override
  public void customize(ObjectMapper mapper) {
    mapper.registerModule(new SimpleModule("unreadable").setDeserializerModifier(new Modifier()));
  }

  private static final class Modifier extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public JsonDeserializer<?> modifyDeserializer(
        DeserializationConfig config, BeanDescription type, JsonDeserializer<?> usual) {
      return CustomResource.class.isAssignableFrom(type.getBeanClass())
          ? new Lenient(usual)
          : usual;
    }
  }

  private static final class Lenient extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    Lenient(JsonDeserializer<?> usual) {
      super(usual);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> usual) {
      return new Lenient(usual);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      TokenBuffer tokens = context.bufferAsCopyOfValue(parser);
      String fault;
      try {
        var whole = (HasMetadata) super.deserialize(tokens.asParserOnFirstToken(), context);
        Optional<String> part = CustomResourceValidator.faultyPart(whole);
        if (part.isEmpty()) {
          return whole;
        }
        fault = part.get();
      } catch (JsonProcessingException e) {
        // The exception's own message would quote the value, which may be a secret.
        fault = field(e);
      }
      var tree = (ObjectNode) context.readTree(tokens.asParserOnFirstToken());
      tree.withObject("/metadata/annotations").put(FAULT, fault);
      tree.remove("spec");
      try {
        return read(tree, parser, context);
      } catch (JsonProcessingException statusToo) {
        return read(tree.retain("apiVersion", "kind", "metadata"), parser, context);
      }
    }

    private Object read(ObjectNode tree, JsonParser outer, DeserializationContext context)
        throws IOException {
      JsonParser parser = tree.traverse(outer.getCodec());
      parser.nextToken();
      return super.deserialize(parser, context);
    }

    private static String field(JsonProcessingException error) {
      return error instanceof JsonMappingException mapping
          ? mapping.getPath().stream()
              .map(JsonMappingException.Reference::getFieldName)
              .filter(Objects::nonNull)
              .collect(Collectors.joining("."))
          : "spec or status";
    }
  }
}

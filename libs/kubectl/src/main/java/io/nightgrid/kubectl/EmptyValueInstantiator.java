package io.nightgrid.kubectl;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.std.StdValueInstantiator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.module.SimpleValueInstantiators;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Has Jackson give an empty value to each absent record component that isn't {@code @Nullable}. The
 * declared nullness then holds even for a manifest that no API server has validated or defaulted.
 */
final class EmptyValueInstantiator extends StdValueInstantiator {
  /** One for each component, and null for those that may stay null. */
  private final @Nullable Object[] emptyValues;

  private EmptyValueInstantiator(StdValueInstantiator standard, Class<?> type) {
    super(standard);
    emptyValues =
        Arrays.stream(type.getRecordComponents()).map(EmptyValueInstantiator::emptyValue).toArray();
  }

  static SimpleModule module() {
    var module = new SimpleModule();
    module.setValueInstantiators(
        new SimpleValueInstantiators() {
          @Override
          public ValueInstantiator findValueInstantiator(
              DeserializationConfig config, BeanDescription bean, ValueInstantiator found) {
            return bean.isRecordType() && found instanceof StdValueInstantiator standard
                ? new EmptyValueInstantiator(standard, bean.getBeanClass())
                : found;
          }
        });
    return module;
  }

  @Override
  public Object createFromObjectWith(DeserializationContext context, @Nullable Object[] arguments)
      throws IOException {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] == null) {
        arguments[i] = emptyValues[i];
      }
    }
    return super.createFromObjectWith(context, arguments);
  }

  private static @Nullable Object emptyValue(RecordComponent component) {
    Class<?> type = component.getType();
    if (type.isPrimitive() || component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
      return null;
    }
    if (type.isRecord()) {
      return ApiJson.bind(ApiJson.object(), type);
    }
    if (type.isEnum()) {
      // The API's enums list their default first.
      return type.getEnumConstants()[0];
    }
    return Map.of(String.class, "", List.class, List.of(), Map.class, Map.of()).get(type);
  }
}

package io.nightgrid.batch.site;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import io.nightgrid.batch.UntrustedText;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a value in the site's config must look like, as a pattern and in words. */
enum GridSettingFormat {
  VERSION("1", "1, the version that this release reads", text -> text),
  WORD("\\w[\\w.+-]{0,127}", "one name of letters, digits and _ . + -", text -> text),
  WORDS("\\w[\\w .+-]{0,127}", "a name of letters, digits, blanks and _ . + -", text -> text),
  OBJECT_NAME(
      "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "a Kubernetes name, such as grid-atlas", text -> text),
  PROGRAM("\\P{Cc}+", "a program's name or path", text -> text),
  FACTOR(
      "(?=.*[1-9])\\d{1,6}(\\.\\d{1,6})?", "a number above 0, such as 8 or 2.5", Double::valueOf),
  ID("[1-9]\\d{0,8}|1\\d{9}|20\\d{8}", "a number above 0, as id prints it", Integer::valueOf),
  ID_OR_ROOT("0|" + ID.pattern, "a user's number, as id prints it", Integer::valueOf),
  UNIT("(?i)[KMGT]B?", "KB, MB, GB or TB", text -> SizeUnit.named(text).orElseThrow()),
  SWITCH("(?i)true|false", "true or false", Boolean::valueOf);

  private final String pattern;
  private final String description;

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final Function<String, Object> converter;

  GridSettingFormat(String pattern, String description, Function<String, Object> converter) {
    this.pattern = pattern;
    this.description = description;
    this.converter = converter;
  }

  /** Gives the format of a setting, or of each element of a list or map. */
  @Retention(RetentionPolicy.RUNTIME)
  @interface Is {
    GridSettingFormat value();
  }

  /** Checks a value as it was typed, so that a name such as 7.10 is not taken for a number. */
  static final class Deserializer extends JsonDeserializer<Object>
      implements ContextualDeserializer {
    private final GridSettingFormat format;

    Deserializer(GridSettingFormat format) {
      this.format = format;
    }

    @Override
    public JsonDeserializer<?> createContextual(
        DeserializationContext context, BeanProperty setting) {
      return new Deserializer(setting.getAnnotation(Is.class).value());
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      if (!parser.currentToken().isScalarValue()) {
        throw refusal(parser, "One value belongs here.");
      }
      if (!parser.getText().matches(format.pattern)) {
        throw refusal(parser, UntrustedText.quote(parser.getText()) + " is not valid.");
      }
      return format.converter.apply(parser.getText());
    }

    /** A setting may be left empty, but an item of a list may not. */
    @Override
    public @Nullable Object getNullValue(DeserializationContext context)
        throws JsonMappingException {
      if (context.getParser().getParsingContext().inArray()) {
        throw refusal(context.getParser(), "An item is empty.");
      }
      return null;
    }

    private JsonMappingException refusal(JsonParser parser, String cause) {
      return JsonMappingException.from(parser, "%s Give %s.".formatted(cause, format.description));
    }
  }
}

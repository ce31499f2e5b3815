package io.nightgrid.protocol.explain;

/**
 * How the operator is asked about a DynaJob or a desktop's Node. The asker adds an annotation with
 * a key of its own and the value {@link #ASKED}. The operator replaces the value with a {@link
 * JobExplanation} or a {@link DesktopExplanation}, as JSON. The asker then removes the annotation,
 * and the operator removes what an asker leaves behind.
 *
 * <p>So the right to patch the object is all that an asker needs, and neither side connects to
 * anything but the API server.
 */
public final class ExplainAnnotation {
  /** The start of each key. The rest is up to 63 random letters and digits. */
  public static final String PREFIX = "why.nightgrid.io/";

  public static final String ASKED = "?";

  private ExplainAnnotation() {}
}

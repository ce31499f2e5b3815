package io.nightgrid.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Maps each version of a cached object once. An object that can't be mapped is logged and left out,
 * so it never blocks the others. Not thread-safe.
 */
public final class MemoizingResourceMapper<R extends HasMetadata, V> {
  private static final Logger LOG = Logger.getLogger(MemoizingResourceMapper.class);

  private final Function<R, Optional<V>> reader;

  /** A cache replaces an object when it changes, so identity stands for the version. */
  private IdentityHashMap<R, Optional<V>> known = new IdentityHashMap<>();

  public MemoizingResourceMapper(Function<R, Optional<V>> reader) {
    this.reader = reader;
  }

  public List<V> map(Stream<R> resources) {
    var current = new IdentityHashMap<R, Optional<V>>(known.size());
    var views = new ArrayList<V>(known.size());
    resources.forEach(
        resource -> {
          Optional<V> view = known.computeIfAbsent(resource, this::read);
          current.put(resource, view);
          view.ifPresent(views::add);
        });
    known = current;
    return views;
  }

  private Optional<V> read(R resource) {
    try {
      return reader.apply(resource);
    } catch (RuntimeException e) {
      String name = resource.getMetadata().getName();
      LOG.errorf(e, "%s %s can't be read, and is left out of the plan.", resource.getKind(), name);
      return Optional.empty();
    }
  }
}

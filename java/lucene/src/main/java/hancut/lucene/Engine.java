package hancut.lucene;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A model with the user's dictionaries and stop words, for any number of threads.
 *
 * <p>Engines with equal settings share their native memory. While one is in use, it looks at its
 * files once a second and reads them again if they have changed.
 */
public final class Engine implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final long address;
  private volatile long refreshed = System.nanoTime();

  /** The bundled model and the default stop words. */
  public Engine() {
    this(Path.of(""), Map.of());
  }

  /**
   * Loads what the settings name.
   *
   * @param folder where the files are; none may lie outside it
   * @param settings any of {@code model}, {@code user_dict}, {@code user_words}, {@code stopwords}
   *     and {@code stopwords_path}
   * @throws IllegalArgumentException if a setting or a file is faulty
   */
  public Engine(Path folder, Map<String, List<String>> settings) {
    List<String> pairs = new ArrayList<>();
    settings.forEach(
        (name, values) -> {
          for (String value : values.isEmpty() ? List.of("") : values) {
            pairs.addAll(List.of(name, value));
          }
        });
    Native.load();
    long opened = Native.open(folder.toAbsolutePath().toString(), pairs.toArray(String[]::new));
    address = opened;
    CLEANER.register(this, () -> Native.free(opened));
    refresh();
  }

  /** Frees the dictionaries unless other engines share them. A later use reads them again. */
  @Override
  public void close() {
    try {
      Native.release(address);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  void refreshIfDue() {
    long now = System.nanoTime();
    if (now - refreshed >= REFRESH_NANOS) {
      refreshed = now;
      refresh();
    }
  }

  private void refresh() {
    try {
      Native.refresh(address).lines().forEach(line -> LOG.log(System.Logger.Level.WARNING, line));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns 0, or the capacity that the piece needs for its numbers. */
  int analyze(int stream, Piece piece) {
    try {
      return Native.analyze(
          address,
          stream,
          piece.text,
          piece.length,
          piece.done,
          piece.isLast,
          piece.numbers,
          piece.numbers.length);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}

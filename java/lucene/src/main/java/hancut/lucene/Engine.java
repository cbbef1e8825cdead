package hancut.lucene;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A model with the user's dictionaries, stop words and synonyms, for any number of threads.
 *
 * <p>Engines with equal settings share their native memory. While one is in use, it looks at its
 * files once a second and reads them again if they have changed.
 */
public final class Engine implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Engine.class.getName());
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  // Not a Cleaner, whose thread stops a server that has a security manager.
  private static final ReferenceQueue<Engine> COLLECTED = new ReferenceQueue<>();
  private static final Map<Reference<Engine>, Long> ADDRESSES = new ConcurrentHashMap<>();

  final SynonymFilters synonymFilters = new SynonymFilters(this);

  private final Path folder;
  private final Path store;
  private final Map<String, List<String>> settings;
  private volatile long address;
  private volatile long refreshed = System.nanoTime();

  /** The bundled model and the default stop words. */
  public Engine() {
    this(Path.of(""), Map.of());
  }

  /**
   * Loads what the settings name.
   *
   * @param folder where the files are; none may lie outside it
   * @param settings any of {@code model}, {@code user_dict}, {@code user_words}, {@code stopwords},
   *     {@code stopwords_path}, {@code synonyms}, {@code synonyms_path}, {@code readings} and
   *     {@code readings_path}
   * @throws IllegalArgumentException if a setting or a file is faulty
   */
  public Engine(Path folder, Map<String, List<String>> settings) {
    this(folder, null, settings);
  }

  /** Keeps the last good copy of each list in {@code store}, unless that is null. */
  Engine(Path folder, Path store, Map<String, List<String>> settings) {
    this.folder = folder;
    this.store = store;
    this.settings = Map.copyOf(settings);
    // A server makes each analyzer for every index, so those without settings must never fail here.
    if (!settings.isEmpty()) {
      open();
      refresh();
    }
  }

  /** Returns an engine that has one more setting. */
  Engine with(String name, List<String> values) {
    Map<String, List<String>> more = new HashMap<>(settings);
    more.put(name, values);
    return new Engine(folder, store, more);
  }

  /** Frees the dictionaries unless other engines share them. A later use reads them again. */
  @Override
  public void close() {
    synonymFilters.close();
    try {
      if (address != 0) {
        Native.release(address);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Returns what fills pieces with the stream of this number. */
  Piece.Analysis stream(int number) {
    return piece -> analyze(number, piece);
  }

  int analyze(int stream, Piece piece) {
    if (address == 0) {
      open();
    }
    if (!settings.isEmpty() && System.nanoTime() - refreshed >= REFRESH_NANOS) {
      refresh();
    }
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

  private synchronized void open() {
    if (address != 0) {
      return;
    }
    Native.load();
    for (Reference<?> gone; (gone = COLLECTED.poll()) != null; ) {
      Native.free(ADDRESSES.remove(gone));
    }
    List<String> pairs = new ArrayList<>();
    settings.forEach(
        (name, values) -> {
          for (String value : values.isEmpty() ? List.of("") : values) {
            pairs.addAll(List.of(name, value));
          }
        });
    String kept = store == null ? "" : store.toString();
    address = Native.open(folder.toAbsolutePath().toString(), kept, pairs.toArray(String[]::new));
    ADDRESSES.put(new PhantomReference<>(this, COLLECTED), address);
  }

  private void refresh() {
    refreshed = System.nanoTime();
    try {
      Native.refresh(address).lines().forEach(line -> LOG.log(System.Logger.Level.WARNING, line));
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}

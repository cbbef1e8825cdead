package hancut.lucene;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fetches one list as IK does: a HEAD request, and a GET if Last-Modified or ETag has changed. */
final class Download {
  private static final int MAX_SECONDS = 30;
  private static final int MAX_MEBIBYTES = 32;
  private static final int MAX_REDIRECTS = 5;

  /** Each header that tells a version, with the one that asks whether it still holds. */
  private static final Map<String, String> VALIDATORS =
      Map.of("Last-Modified", "If-Modified-Since", "ETag", "If-None-Match");

  /** Servlets declare ISO-8859-1 by default, whatever they send, and no Chinese list is in it. */
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?+(?!iso-8859-1)([\\w-]+)");

  /** Many dictionary servers call a list text/html, so only its text tells a page or JSON. */
  private static final Pattern NO_LIST = Pattern.compile("(?U)[\\s\\x{FEFF}]*+(\\z|[<{\\[])");

  /** Takes a list in UTF-8. */
  interface Receiver {
    void accept(byte[] list) throws IOException;
  }

  private final URI url;
  private final ScheduledExecutorService timer;
  private Map<String, String> version = Map.of();
  private long deadline;
  private Future<?> watchdog;

  Download(String setting, String url, ScheduledExecutorService timer) {
    this.timer = timer;
    this.url = resolve(URI.create(""), url);
    if (this.url == null) {
      throw new IllegalArgumentException(setting + ": expected an http or https URL");
    }
  }

  /** Hands over the list, unless the server says that it is the one that was last accepted. */
  void ifChanged(Receiver receiver) throws IOException {
    deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(MAX_SECONDS);
    if (!version.isEmpty()) {
      HttpURLConnection head = send("HEAD", version);
      int status = head.getResponseCode();
      boolean isSame = status == 304 || status == 200 && version.equals(versionOf(head));
      finish(head);
      if (isSame) {
        return;
      }
    }
    HttpURLConnection reply = send("GET", Map.of());
    try {
      if (reply.getResponseCode() != 200) {
        throw new IOException("the server answered with status " + reply.getResponseCode());
      }
      receiver.accept(listOf(reply));
      version = versionOf(reply);
    } finally {
      finish(reply);
    }
  }

  private HttpURLConnection send(String method, Map<String, String> known) throws IOException {
    URI target = url;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection connection = (HttpURLConnection) target.toURL().openConnection();
      connection.setRequestMethod(method);
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(millisLeft());
      connection.setReadTimeout(millisLeft());
      connection.setRequestProperty("Accept", "text/plain, */*");
      known.forEach((name, value) -> connection.setRequestProperty(VALIDATORS.get(name), value));
      if (url.getUserInfo() != null) {
        String secret = Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8));
        connection.setRequestProperty("Authorization", "Basic " + secret);
      }
      watchdog = timer.schedule(connection::disconnect, millisLeft(), TimeUnit.MILLISECONDS);
      int status = connection.getResponseCode();
      String location = connection.getHeaderField("Location");
      if (status / 100 != 3 || status == 304 || location == null) {
        return connection;
      }
      finish(connection);
      target = resolve(target, location);
      if (target == null || !origin(target).equalsIgnoreCase(origin(url))) {
        throw new IOException("the server redirects to another host, port or scheme");
      }
    }
    throw new IOException("the server redirects more than " + MAX_REDIRECTS + " times");
  }

  private void finish(HttpURLConnection connection) {
    watchdog.cancel(false);
    connection.disconnect();
  }

  private byte[] listOf(HttpURLConnection reply) throws IOException {
    var body = new ByteArrayOutputStream();
    try (InputStream input = reply.getInputStream()) {
      byte[] buffer = new byte[8192];
      for (int count; (count = input.read(buffer)) >= 0; ) {
        millisLeft();
        body.write(buffer, 0, count);
        if (body.size() > MAX_MEBIBYTES << 20) {
          throw new IOException("the limit for a remote list is " + MAX_MEBIBYTES + " MiB");
        }
      }
    }
    millisLeft(); // The watchdog ends a reply as if it were complete.
    if (body.size() < reply.getContentLengthLong()) {
      throw new IOException("the reply was cut short");
    }
    Matcher declared = CHARSET.matcher(Objects.toString(reply.getContentType()));
    Charset charset = declared.find() ? Charset.forName(declared.group(1)) : UTF_8;
    String text = charset.newDecoder().decode(ByteBuffer.wrap(body.toByteArray())).toString();
    if (NO_LIST.matcher(text).lookingAt()) {
      throw new IOException("the reply is empty, or is a page or JSON instead of a list");
    }
    return text.getBytes(UTF_8);
  }

  /** Fails if there are none. */
  private int millisLeft() throws IOException {
    long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
    if (left <= 0) {
      throw new IOException("the server took more than " + MAX_SECONDS + " seconds");
    }
    return (int) left;
  }

  private static Map<String, String> versionOf(HttpURLConnection reply) {
    Map<String, String> version = new HashMap<>();
    VALIDATORS.keySet().forEach(name -> version.compute(name, (k, v) -> reply.getHeaderField(k)));
    return version;
  }

  /** Returns null for a faulty URL, since the message of an exception would show its secrets. */
  private static URI resolve(URI base, String location) {
    try {
      URI url = base.resolve(location);
      return url.getHost() != null && url.toString().matches("(?i)https?:.+") ? url : null;
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }

  private static String origin(URI url) {
    return url.getScheme() + "://" + url.getHost() + ":" + url.getPort();
  }
}

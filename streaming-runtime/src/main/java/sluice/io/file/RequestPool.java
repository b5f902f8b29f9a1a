package sluice.io.file;

import java.io.IOException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The daemon threads that send requests to remote file systems ahead of their use. */
final class RequestPool {
  /** The threads mostly wait, so they outnumber the cores. */
  static final int THREAD_COUNT =
      Math.min(60, Math.max(32, 4 * Runtime.getRuntime().availableProcessors()));

  private static final ThreadPoolExecutor EXECUTOR =
      new ThreadPoolExecutor(
          THREAD_COUNT,
          THREAD_COUNT,
          10,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread thread = new Thread(task, "remote request");
            thread.setDaemon(true);
            return thread;
          });

  static {
    EXECUTOR.allowCoreThreadTimeOut(true);
  }

  private RequestPool() {}

  static void submit(Runnable request) {
    EXECUTOR.execute(request);
  }

  /**
   * Returns the result of {@code request}. The calling thread runs it if no other one has begun.
   */
  static <T> T runOrAwait(FutureTask<T> request) throws IOException {
    request.run();
    return Futures.awaitResult(request);
  }
}

package sluice.engine.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sluice.engine.process.TempDirectory;
import sluice.error.Failure;
import sluice.error.Messages;
import sluice.planner.model.JobPlan;
import sluice.planner.model.ShippedFile;

/** Copies the remote files of {@code -files} and {@code -archives} to this machine. */
final class ShippedFileDownloader {
  private ShippedFileDownloader() {}

  /** Returns the job with a local copy of each remote shipped file, which programs can open. */
  static JobPlan downloadFiles(JobPlan job, TempDirectory tempDirectory) {
    List<ShippedFile> localFiles = new ArrayList<>();
    for (ShippedFile file : job.shipped()) {
      localFiles.add(file.isRemote() ? downloadFile(file, tempDirectory) : file);
    }
    return job.withShipped(localFiles);
  }

  private static ShippedFile downloadFile(ShippedFile file, TempDirectory tempDirectory) {
    Path source = file.getPath();
    // An archive's extension gives its format.
    Path copy = tempDirectory.createDirectory("download").resolve(source.getFileName() + "");
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Path target = copy.resolve(source.relativize(path)).normalize();
        if (!target.startsWith(copy)) {
          throw new IOException(path + " is outside the directory");
        }
        tempDirectory.runIfOpen(() -> Files.copy(path, target));
      }
    } catch (IOException e) {
      throw Failure.of("cannot ship " + Messages.quote(file.location()), e, "Check the name.");
    }
    return new ShippedFile(file.kind(), copy.toString(), file.name());
  }
}

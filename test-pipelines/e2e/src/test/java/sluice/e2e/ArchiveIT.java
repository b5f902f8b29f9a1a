package sluice.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sluice.stage.command.StageResolver;

/**
 * Tests the release archive, unpacked in a path with spaces and run independently of the checkout.
 */
class ArchiveIT {
  @TempDir static Path directory;

  @BeforeAll
  static void unpackArchive() {
    String script =
        """
        mkdir 'my tools' links
        tar -xzf "${JAR%.jar}-$(java -jar "$JAR" --version | cut -d' ' -f2).tar.gz" -C 'my tools' --strip-components 1
        ln -s '../my tools/bin/sluice' links
        printf '#!/bin/sh\\nexit 1\\n' >links/mvn; chmod +x links/mvn
        """;
    new Shell(directory).runScript(script).getOutput();
  }

  private static CommandResult runScript(String script) {
    return new Shell(directory)
        .runScript("export PATH=$PWD/links:$PATH XDG_CACHE_HOME=$PWD/cache\n" + script);
  }

  @Test
  void jobRunsThroughSymlinkWithoutModifyingInstallation() {
    String script =
        """
        find 'my tools' >before
        echo b a b | sluice run -mapper 'sluice words' -reducer 'sluice sum'
        find 'my tools' | diff before -
        [ "$(sluice --jar)" -ef 'my tools/lib/sluice.jar' ]
        cmp "$(sluice --jar)" "$JAR"
        find cache -name sluice.jsa -size +1000 | wc -l
        """;
    assertThat(runScript(script).getOutput()).isEqualTo("a\t1\nb\t2\n1\n");
  }

  @Test
  void firstCommandOfReadmeRuns() {
    String script =
        """
        cd 'my tools'
        sh -c "$(awk '/^```/ && ++fences == 2 {exit} fences == 1 && !/^```/' README.md)" | tail -n 1
        """;
    assertThat(runScript(script).getOutput()).isEqualTo("water\t3\n");
  }

  @Test
  void bundledHadoopSupportsShimAndOutputFormats() {
    String script =
        """
        find 'my tools' >installed
        echo a | sluice shim sh -ec 'hadoop fs -put - in
          mapred streaming -input in -output out -mapper cat -outputformat SequenceFileOutputFormat'
        head -c 3 hdfs/user/*/out/part-00000
        find 'my tools' | diff installed -
        """;
    assertThat(runScript(script).getOutput()).isEqualTo("SEQ");
  }

  @Test
  void noticesListEachBundledHadoopJar() throws IOException {
    List<String> jars =
        runScript("ls 'my tools/lib/hadoop' | sed 's/-[0-9].*//'").getOutput().lines().toList();
    String notices = Files.readString(directory.resolve("my tools/THIRD-PARTY-NOTICES.txt"));
    assertThat(jars).contains("hadoop-client-api", "hadoop-client-runtime", "hadoop-streaming");
    assertThat(notices.substring(notices.indexOf("lib/hadoop")).split("[\\s,]+")).containsAll(jars);
  }

  @Test
  void noticesListEachJarOfS3Module() throws IOException {
    List<String> jars =
        runScript("ls 'my tools/lib/s3' | sed -E 's/(-[0-9].*)?.jar//'")
            .getOutput()
            .lines()
            .toList();
    String notices = Files.readString(directory.resolve("my tools/THIRD-PARTY-NOTICES.txt"));
    assertThat(jars).contains("streaming-s3", "s3", "sts", "sso");
    assertThat(notices.substring(notices.indexOf("lib/s3")).split("[\\s,]+")).containsAll(jars);
  }

  @Test
  void jobReadsAndWritesS3() throws IOException, InterruptedException {
    String script =
        """
        mkdir -p buckets/logs/2026/03 buckets/lake
        echo 'h - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 12' | gzip >buckets/logs/2026/03/1.gz
        sluice run -input 's3://logs/2026/**/*.gz' -output s3://lake/requests -splitBy dt=date -write parquet \\
          -mapper 'sluice log --key date --value path,status,bytes' -reducer NONE
        sluice parquet --key path --value status,bytes s3://lake/requests/dt=2026-03-01
        """;
    try (S3Server server =
        new S3Server(directory, Files.createDirectory(directory.resolve("buckets")))) {
      runScript(S3Server.getExportCommands(server.getEndpoint()) + script)
          .assertLines(List.of("/a\t200\t12"));
    }
  }

  @Test
  void containsCommittedManualAndExamples() {
    String committed =
        new Shell(Shell.ROOT)
            .runScript("git ls-files docs examples ':!examples/src' ':!examples/pom.xml'")
            .out();
    assumeTrue(!committed.isEmpty(), "this is not a clone");

    assertThat(runScript("cd 'my tools'; find docs examples -type f").getOutput().lines())
        .containsExactlyInAnyOrderElementsOf(committed.lines().toList());
  }

  @Test
  void runsWithoutWritableCacheDirectory() {
    CommandResult result = runScript("echo a | XDG_CACHE_HOME=/dev/null sluice words");
    assertThat(result.getOutput()).isEqualTo("a\t1\n");
    assertThat(result.err()).isEmpty();
  }

  @Test
  void errorNamesUnsupportedJava() {
    CommandResult result =
        runScript(
            "mkdir -p old/bin; cp links/mvn old/bin/java; XDG_CACHE_HOME=$PWD/other JAVA_HOME=$PWD/old sluice words");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("old/bin/java cannot run sluice", "JDK 25 or later");
  }

  @ParameterizedTest
  @CsvSource({"word-count, 'the    15'", "perl-modules, 'List::Util\tsite/first post/entry (400)'"})
  void examplesUseArchiveLauncher(String job, String line) {
    String script =
        "printf '#!/bin/sh\\nexit 1\\n' >sluice; chmod +x sluice; PATH=$PWD:$PATH 'my tools/examples/%s/run'";
    assertThat(runScript(script.formatted(job)).getOutput()).contains(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "c             | cat chart check collect count csv",
        "new m         | mapper",
        "words --s     | --skip-bad --split --stop",
        "run -o        | -output -outputformat -overwrite",
        "check -o      | -outputformat",
        "check -fi     | -file -files",
        "run -engine h | hadoop",
        "chart --t     | --title --top",
        "words bo      | ''"
      })
  void bashCompletesCommandsAndFlags(String commandPrefix, String expected) {
    assertThat(getCompletions(commandPrefix)).containsExactlyInAnyOrder(expected.split(" ", -1));
  }

  @Test
  void bashCompletesEachStage() {
    assertThat(getCompletions("''")).containsAll(StageResolver.STOCK_NAMES);
  }

  private static List<String> getCompletions(String commandPrefix) {
    String script =
        """
        . 'my tools/share/bash-completion/completions/sluice'
        COMP_WORDS=(sluice %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        $(complete -p sluice | grep -o '_sluice') sluice "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        printf '%%s\\n' "${COMPREPLY[@]}"
        """;
    return runScript(script.formatted(commandPrefix)).getOutput().lines().toList();
  }

  @Test
  void noticesListEachLibraryInJar() throws IOException {
    List<String> bundled = new ArrayList<>();
    try (ZipFile sluiceJar = new ZipFile(Shell.JAR.toFile())) {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        String name = new File(entry).getName();
        if (name.endsWith(".jar")
            && !name.startsWith("streaming-")
            && !name.startsWith("test-pipelines")
            // Hadoop's SLF4J binding has the same class names as slf4j-nop.
            && !name.startsWith("slf4j-reload4j")
            // This jar contains a copy of JSpecify's annotations.
            && !name.startsWith("hadoop-shaded-guava")) {
          try (ZipFile library = new ZipFile(entry)) {
            if (library.stream()
                .anyMatch(file ->
                    file.getName().endsWith(".class")
                        && (sluiceJar.getEntry(file.getName()) != null
                            || sluiceJar.getEntry("sluice/shaded/" + file.getName()) != null))) {
              bundled.add(name.replaceFirst("-\\d.*", ""));
            }
          }
        }
      }
    }
    assertThat(bundled).contains("jackson-core", "zstd-jni");
    assertThat(
            Files.readString(directory.resolve("my tools/THIRD-PARTY-NOTICES.txt"))
                .split("[\\s,]+"))
        .containsAll(bundled);
  }

  @Test
  void everyClassInTheJarLoadsOnAClusterWithJava17() throws IOException {
    try (ZipFile jar = new ZipFile(directory.resolve("my tools/lib/sluice.jar").toFile())) {
      List<? extends ZipEntry> classes =
          jar.stream().filter(entry -> entry.getName().endsWith(".class")).toList();
      assertThat(classes)
          .isNotEmpty()
          .allSatisfy(entry ->
              assertThat(
                      ClassFile.of().parse(jar.getInputStream(entry).readAllBytes()).majorVersion())
                  .isLessThanOrEqualTo(ClassFile.JAVA_17_VERSION));
    }
  }
}

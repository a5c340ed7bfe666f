package dev.dwell.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.core.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A Git repository of Dwell's own, with the user's files as its first commit. The user's repository is only read. */
final class ScratchRepository {
    /** The user's folder, from the top of the repository. */
    final String prefix;

    private final Path top;
    private final Path store;

    ScratchRepository(Path here, Path store) throws IOException, InterruptedException {
        this.store = store;
        try {
            top = Path.of(text(git(here, "rev-parse", "--show-toplevel")));
        } catch (BadInputException e) {
            throw new BadInputException("tune works on a copy of a Git repository, and " + here + " is not in one", e);
        }
        prefix = text(git(here, "rev-parse", "--show-prefix"));
        git(here, "init", "-q", "--bare", store.toString());
    }

    /** Stores the user's files as they are now, committed or not, and returns the tree's id. */
    String addOriginal(Path copy, Path leftOut) throws IOException, InterruptedException {
        FileUtils.deleteQuietly(copy.toFile());
        Files.createDirectories(copy);
        for (String name : names(git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))) {
            Path file = top.resolve(name);
            if (!file.equals(leftOut) && (Files.isRegularFile(file) || Files.isSymbolicLink(file))) {
                Files.createDirectories(copy.resolve(name).getParent());
                Files.copy(
                        file,
                        copy.resolve(name),
                        StandardCopyOption.COPY_ATTRIBUTES,
                        StandardCopyOption.REPLACE_EXISTING,
                        LinkOption.NOFOLLOW_LINKS);
            }
        }
        onFiles(copy, "read-tree", "--empty");
        onFiles(copy, "add", "-A", "-f");
        return text(onFiles(copy, "write-tree"));
    }

    /** Stores what was made of a tree in a folder, without the files that Git ignores. */
    String add(Path folder, String parent) throws IOException, InterruptedException {
        onFiles(folder, "read-tree", parent);
        onFiles(folder, "add", "-A");
        return text(onFiles(folder, "write-tree"));
    }

    /** The folder becomes a repository of its own, so that commands can use Git in it without reaching this one. */
    void checkOut(String tree, Path folder) throws IOException, InterruptedException {
        FileUtils.deleteQuietly(folder.toFile());
        git(store, "init", "-q", folder.toString());
        Files.writeString(folder.resolve(".git/objects/info/alternates"), store.resolve("objects") + "\n");
        git(
                folder,
                "reset",
                "-q",
                "--hard",
                text(git(
                        folder,
                        "-c",
                        "user.name=Dwell",
                        "-c",
                        "user.email=dwell@localhost",
                        "commit-tree",
                        "--no-gpg-sign",
                        "-m",
                        "Variant",
                        tree)));
        Files.createDirectories(folder.resolve(prefix));
    }

    List<String> files(String tree) throws IOException, InterruptedException {
        return names(git(store, "ls-tree", "-r", "-z", "--name-only", tree));
    }

    List<String> changedFiles(String from, String to) throws IOException, InterruptedException {
        return names(git(store, "diff-tree", "-r", "-z", "--name-only", from, to));
    }

    byte[] patch(String from, String to) throws IOException, InterruptedException {
        return git(store, "diff-tree", "-p", "--binary", from, to);
    }

    private byte[] onFiles(Path folder, String... arguments) throws IOException, InterruptedException {
        return git(
                folder,
                Stream.concat(Stream.of("--git-dir=" + store, "--work-tree=" + folder), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private static byte[] git(Path folder, String... arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = inFolder(folder).redirectError(ProcessBuilder.Redirect.DISCARD);
        Process git = builder.command(Stream.concat(Stream.of("git", "-c", "core.autocrlf=false"), Stream.of(arguments))
                        .toList())
                .start();
        byte[] output = git.getInputStream().readAllBytes();
        if (git.waitFor() != 0) {
            throw new BadInputException("'git " + String.join(" ", arguments) + "' failed in " + folder);
        }
        return output;
    }

    /** Under a Git hook or an alias, these variables would lead a command back to the user's repository. */
    static ProcessBuilder inFolder(Path folder) {
        ProcessBuilder builder = new ProcessBuilder().directory(folder.toFile());
        builder.environment().keySet().removeAll(List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
        return builder;
    }

    private static String text(byte[] output) {
        return new String(output, UTF_8).strip();
    }

    private static List<String> names(byte[] output) {
        return output.length == 0 ? List.of() : List.of(new String(output, UTF_8).split("\0"));
    }
}

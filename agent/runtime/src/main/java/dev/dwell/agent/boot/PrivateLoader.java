package dev.dwell.agent.boot;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Iterator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Loads the agent and its libraries from entries that no other loader recognises. It shares only the API. */
final class PrivateLoader extends ClassLoader implements Iterable<String> {
    private static final String FOLDER = "dwell-private/";
    private static final String SUFFIX = ".data";

    static {
        registerAsParallelCapable();
    }

    private final JarFile jar;
    private final ProtectionDomain domain;

    /** Kept, since a security manager that comes later would refuse to tell it. */
    private final ClassLoader parent = getPlatformClassLoader();

    private PrivateLoader(JarFile jar) {
        super("dwell", getPlatformClassLoader());
        this.jar = jar;
        Permissions all = new Permissions();
        all.add(new AllPermission());
        this.domain = new ProtectionDomain(null, all);
    }

    static PrivateLoader ofAgentJar() throws IOException, URISyntaxException {
        URL location = PrivateLoader.class.getProtectionDomain().getCodeSource().getLocation();
        return new PrivateLoader(new JarFile(new File(location.toURI()), false));
    }

    String version() throws IOException {
        return jar.getManifest().getMainAttributes().getValue("Implementation-Version");
    }

    /** Its own classes come first: asking the parent would cost an exception for each. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("dev.dwell.api.")) {
            return Class.forName(name, false, PrivateLoader.class.getClassLoader());
        }
        JarEntry entry = name.startsWith("java.") ? null : entryOf(name.replace('.', '/') + ".class");
        if (entry == null) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? define(name, entry) : loaded;
        }
    }

    private @Nullable JarEntry entryOf(String name) {
        return jar.getJarEntry(FOLDER + name + SUFFIX);
    }

    /** The names of its own resources, classes among them, and of the API's classes. */
    @Override
    public Iterator<String> iterator() {
        return jar.stream()
                .map(JarEntry::getName)
                .filter(name -> name.endsWith(SUFFIX) || name.startsWith("dev/dwell/api/"))
                .map(name ->
                        name.endsWith(SUFFIX) ? name.substring(FOLDER.length(), name.length() - SUFFIX.length()) : name)
                .iterator();
    }

    /** Where another version has been written over the jar, the same place may hold that version's class. */
    private Class<?> define(String name, JarEntry entry) {
        try (CheckedInputStream in = new CheckedInputStream(jar.getInputStream(entry), new CRC32())) {
            byte[] bytes = new byte[(int) entry.getSize()];
            int length = in.readNBytes(bytes, 0, bytes.length);
            if (in.getChecksum().getValue() != entry.getCrc()) {
                throw new IOException("wrong checksum");
            }
            return defineClass(name, bytes, 0, length, domain);
        } catch (IOException e) {
            NoClassDefFoundError unread =
                    new NoClassDefFoundError(name + ": the agent's jar was overwritten or cannot be read");
            unread.initCause(e);
            throw unread;
        }
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
        JarEntry entry = entryOf(name);
        try {
            return entry == null ? parent.getResourceAsStream(name) : jar.getInputStream(entry);
        } catch (IOException e) {
            return null;
        }
    }
}

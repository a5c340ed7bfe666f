package dev.dwell.agent.hook.httpclient;

import dev.dwell.agent.hook.Advice;
import dev.dwell.agent.hook.Hook;
import dev.dwell.agent.hook.Reflection;
import dev.dwell.agent.hook.Work;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes each client's hook only when that client is loaded, since a runtime may lack the JDK's newer one. */
public final class HttpClientHooks implements Hook {
    static final int FIRST_ERROR = 400;

    private final Work work;
    private final Reflection reflection;
    private final Map<String, Hook> byRoot = new ConcurrentHashMap<>();

    public HttpClientHooks(Work work, Reflection reflection) {
        this.work = work;
        this.reflection = reflection;
    }

    @Override
    public @Nullable Advice<?> adviceFor(String className, String method, String descriptor) {
        String root = className.substring(0, className.indexOf('/'));
        if (!byRoot.containsKey(root)) {
            byRoot.putIfAbsent(root, create(root));
        }
        return Objects.requireNonNull(byRoot.get(root)).adviceFor(className, method, descriptor);
    }

    private Hook create(String root) {
        switch (root) {
            case "sun":
                return new UrlConnectionHook(work);
            case "jdk":
                return new JdkClientHook(work.tracker.calls());
            case "reactor":
                return new ReactorNettyHook(work, reflection);
            case "org":
                return new ApacheClientHook(work.tracker.calls(), reflection);
            default:
                return new OkHttpHook(work, reflection);
        }
    }
}

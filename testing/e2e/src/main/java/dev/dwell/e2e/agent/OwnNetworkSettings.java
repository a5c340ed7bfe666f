package dev.dwell.e2e.agent;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.security.Security;
import java.util.List;

/** An application that chooses its own proxies, and puts its security providers in order late. It connects to nothing. */
public final class OwnNetworkSettings extends ProxySelector {
    private OwnNetworkSettings() {}

    public static void main(String[] arguments) {
        ProxySelector.setDefault(new OwnNetworkSettings());
        Work.obey(line -> {
            Security.setProperty("security.provider.1", "SunJCE");
            System.out.println("first provider " + Security.getProviders()[0].getName());
        });
    }

    @Override
    public List<Proxy> select(URI address) {
        System.out.println("asked for a proxy to " + address);
        return List.of(Proxy.NO_PROXY);
    }

    @Override
    public void connectFailed(URI address, SocketAddress proxy, IOException e) {}
}

package com.acme.web;

import jakarta.ws.rs.core.Application;
import java.util.Set;

public final class StoreApplication extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(ItemResource.class);
    }
}

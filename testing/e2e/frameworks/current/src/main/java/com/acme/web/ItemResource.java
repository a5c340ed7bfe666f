package com.acme.web;

import com.acme.store.Stock;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

@Path("items")
@Produces("text/plain")
public final class ItemResource {
    private final Stock stock = new Stock();

    @GET
    public String list() {
        return "all items";
    }

    @GET
    @Path("{name}")
    public String show(@PathParam("name") String name) {
        stock.look(name);
        return name;
    }

    @DELETE
    @Path("{name}")
    public void delete(@PathParam("name") String name) {
        stock.look(name);
        throw new IllegalStateException("cannot delete " + name);
    }

    @GET
    @Path("/{name}/price")
    public void price(@Suspended AsyncResponse response) {
        CompletableFuture.delayedExecutor(400, TimeUnit.MILLISECONDS).execute(() -> response.resume("40"));
    }
}

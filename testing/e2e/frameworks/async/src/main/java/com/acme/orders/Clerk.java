package com.acme.orders;

import org.apache.pekko.actor.AbstractActor;

/** An actor that does the chore that it is asked for, and replies with the result. */
final class Clerk extends AbstractActor {
    record Report() {}

    record Invoice() {}

    record Quote(boolean far) {}

    record Price(int rounds) {}

    record Tax(int rounds) {}

    private final Chores chores;

    Clerk(Chores chores) {
        this.chores = chores;
    }

    @Override
    public Receive createReceive() {
        return receiveBuilder()
                .match(Report.class, report -> reply(chores.buildReport()))
                .match(Invoice.class, invoice -> reply(chores.printInvoice()))
                .match(Quote.class, quote -> reply(quote.far() ? chores.askFarSupplier() : chores.askNearSupplier()))
                .match(Price.class, price -> reply(chores.price(price.rounds())))
                .match(Tax.class, tax -> reply(chores.tax(tax.rounds())))
                .build();
    }

    private void reply(String result) {
        getSender().tell(result, getSelf());
    }
}

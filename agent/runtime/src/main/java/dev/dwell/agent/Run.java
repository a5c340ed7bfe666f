package dev.dwell.agent;

import dev.dwell.agent.config.Identity;
import dev.dwell.agent.config.Setting;
import dev.dwell.agent.config.Settings;
import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.agent.hook.Hooks;
import dev.dwell.agent.jvm.AppCode;
import dev.dwell.agent.jvm.Internals;
import dev.dwell.agent.lock.LockTimer;
import dev.dwell.agent.memory.ExplicitCollections;
import dev.dwell.agent.pool.Pools;
import dev.dwell.agent.request.RequestTracker;
import dev.dwell.agent.request.Ticker;
import dev.dwell.agent.sample.AsyncLibrary;
import dev.dwell.agent.sample.Carriers;
import java.util.function.LongSupplier;

/** What exists from the first moment of a run of the agent: requests are counted before any sampler has started. */
final class Run {
    final LongSupplier clock = Ticker::now;
    final Settings settings;
    final String version;
    final Internals internals;
    final Health health;
    final String instance = Identity.newInstance();
    final RequestTracker tracker;
    final AppCode app;
    final StaticInitializers initializers = new StaticInitializers();
    final Pools pools = new Pools(clock);
    final ExplicitCollections explicitCollections = new ExplicitCollections();
    final LockTimer locks;
    final Carriers carriers;
    final Hooks hooks;

    Run(Settings settings, String version, Internals internals, AsyncLibrary library, Log log) {
        this.settings = settings;
        this.version = version;
        this.internals = internals;
        this.health = new Health(log);
        this.tracker = new RequestTracker(settings, instance, health);
        this.app = new AppCode(settings.list(Setting.APP_PACKAGES), internals, clock);
        this.locks = new LockTimer(clock, tracker.budgets, health);
        this.carriers = new Carriers(library, tracker, internals, health);
        this.hooks = new Hooks(
                settings, tracker, pools, locks, carriers, explicitCollections, app, internals, health, clock);
    }
}

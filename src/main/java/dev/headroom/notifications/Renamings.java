package dev.headroom.notifications;

import dev.headroom.dumps.Lineups;
import dev.headroom.leaks.LeakRegrouped;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** A leak or a cause that a mapping gives its clear name gets another signature, and is no news for that. */
@Component
class Renamings {
    private final ToldEvents told;

    Renamings(ToldEvents told) {
        this.told = told;
    }

    @EventListener
    void follow(LeakRegrouped leak) {
        told.alias(leak.appNumber(), EventType.NEW_LEAK, leak.from(), leak.to());
        told.alias(leak.appNumber(), EventType.REGRESSED_LEAK, leak.from(), leak.to());
    }

    @EventListener
    void follow(Lineups.SuspectsRenamed causes) {
        causes.newByOld().forEach((from, to) -> {
            told.alias(causes.appNumber(), EventType.NEW_OOM_CAUSE, from, to);
            told.alias(causes.appNumber(), EventType.REGRESSED_OOM_CAUSE, from, to);
        });
    }
}

package dev.headroom.store;

import dev.headroom.database.Cutoffs;
import dev.headroom.http.Refusal;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/retention")
@Tag(name = "Retention")
class RetentionResource {
    private final Cutoffs cutoffs;

    RetentionResource(Cutoffs cutoffs) {
        this.cutoffs = cutoffs;
    }

    @Operation(summary = "From when data is kept, and what a jump of the clock or a lowered setting would keep")
    @GetMapping
    Cutoffs.Status retention() {
        return cutoffs.status();
    }

    @Operation(summary = "Let expiry delete what it holds back. The body is the `held` of GET /api/v1/retention")
    @PostMapping("/confirm")
    Cutoffs.Status confirmExpiry(@RequestBody Cutoffs.Kept held) {
        if (!cutoffs.confirm(held)) {
            throw new Refusal(
                    HttpStatus.CONFLICT,
                    "Those are not the times that this replica would keep data from. Send the 'held' of"
                            + " GET /api/v1/retention, once all replicas have the same clock and settings.");
        }
        return cutoffs.status();
    }
}

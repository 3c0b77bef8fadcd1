package dev.headroom.apps;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.repository.ListCrudRepository;

interface CredentialRepository extends ListCrudRepository<CredentialRow, UUID> {
    Optional<CredentialRow> findBySha256(String sha256);

    List<CredentialRow> findByAppIdOrderByCreatedAt(@Nullable String appId);
}

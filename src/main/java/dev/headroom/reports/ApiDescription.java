package dev.headroom.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import dev.headroom.query.GroupKey;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.DateTimeSchema;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.PathParameter;
import io.swagger.v3.oas.models.parameters.QueryParameter;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.io.ClassPathResource;

/** Adds to the OpenAPI description what the controllers' signatures don't show. */
@Configuration(proxyBeanMethods = false)
class ApiDescription {
    private static final List<String> SHARED = List.of(
            "from: Epoch milliseconds, a date or ISO 8601. Default: seven days before `to`. Widened to a whole UTC hour",
            "to: Default: now. Widened to a whole UTC hour",
            "groupBy: Dimensions, with commas between. Each attribute.KEY is one too, and a filter. Default: deviceClass. Lists are never grouped",
            "interval: `hour` or `day`, for a series of groups");

    /** The ingest servlets are outside Spring MVC, so a file describes them. */
    @Bean
    OpenAPI openApi() throws IOException {
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(App.class);
        return Yaml31.mapper()
                .readValue(new ClassPathResource("openapi.yaml").getContentAsString(UTF_8), OpenAPI.class);
    }

    /** It takes the default's place, which is at the end of the chain. Each later converter is put before it. */
    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    ModelResolver schemas() {
        return new ModelResolver(Json31.mapper(), new SchemaNames()).openapi31(true);
    }

    /** A group's dimensions are fields of its JSON, but not of any record. */
    @Bean
    ModelConverter groupKeys() {
        return (type, context, chain) -> {
            // The call with a handler only leads to another, which asks for the fields to unwrap.
            if (type.getJsonUnwrappedHandler() != null
                    || !Json31.mapper().constructType(type.getType()).hasRawClass(GroupKey.class)) {
                return chain.next().resolve(type, context, chain);
            }
            Schema<?> key = new ObjectSchema().addProperty("at", new DateTimeSchema().description("In a series"));
            for (Dimension dimension : Dimension.FIXED) {
                Schema<?> value = new JsonSchema().types(dimension.jsonTypes());
                key.addProperty(dimension.toString(), value.description("Where groupBy names it"));
            }
            return key;
        };
    }

    @Bean
    OperationCustomizer parameters() {
        return (operation, handler) -> {
            if (List.of(handler.getMethod().getParameterTypes()).contains(App.class)) {
                operation.addParametersItem(new PathParameter()
                        .name("app")
                        .description("The app's id")
                        .schema(new StringSchema()));
            }
            Report report = handler.getMethodAnnotation(Report.class);
            if (report != null) {
                Stream.concat(Stream.of(report.value()), SHARED.stream())
                        .map(ApiDescription::parameter)
                        .forEach(operation::addParametersItem);
                for (Dimension dimension : Dimension.FIXED) {
                    operation.addParametersItem(parameter(dimension + ": Only these values")
                            .schema(new ArraySchema().items(new StringSchema())));
                }
            }
            return operation;
        };
    }

    private static Parameter parameter(String line) {
        String[] parts = line.split(": ", 2);
        return new QueryParameter().name(parts[0]).description(parts[1]).schema(new StringSchema());
    }
}

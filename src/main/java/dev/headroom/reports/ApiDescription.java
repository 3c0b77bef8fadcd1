package dev.headroom.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.apps.App;
import dev.headroom.query.Dimension;
import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.ArraySchema;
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

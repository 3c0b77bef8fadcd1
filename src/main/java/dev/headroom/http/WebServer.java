package dev.headroom.http;

import dev.headroom.database.Pools;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.web.servlet.AbstractFilterRegistrationBean;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.filter.RequestContextFilter;

@Configuration(proxyBeanMethods = false)
class WebServer {
    @Bean
    TomcatConnectorCustomizer connector() {
        return connector -> {
            // curl labels every upload as a form. Tomcat would consume it while looking for parameters.
            connector.setParseBodyMethods("");
            // Session ids and versions are users' text, and may hold a slash.
            connector.setEncodedSolidusHandling("passthrough");
            connector.setEncodedReverseSolidusHandling("passthrough");
        };
    }

    @Bean
    TomcatContextCustomizer valves() {
        return context -> {
            context.getPipeline().addValve(new UnreadBodies());
            context.getPipeline().addValve(new Hangups());
            context.getPipeline().addValve(new CrowdedConnections());
        };
    }

    @Bean
    FilterRegistrationBean<ReportFilter> reportFilter(Pools pools, ReportSettings settings) {
        return new FilterRegistrationBean<>(new ReportFilter(pools, settings));
    }

    @Bean
    FilterRegistrationBean<RequestContextFilter> requestContext() {
        return new FilterRegistrationBean<>(new RequestContextFilter());
    }

    /** The ingest servlets check their own key and keep their own metrics, at a fraction of the filters' cost. */
    @Bean
    static BeanPostProcessor filtersOnlyBeforeSpringMvc() {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof AbstractFilterRegistrationBean<?> filter) {
                    filter.setServletNames(List.of("dispatcherServlet"));
                }
                return bean;
            }
        };
    }
}

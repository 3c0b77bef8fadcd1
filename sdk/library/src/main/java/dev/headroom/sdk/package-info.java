/**
 * Sends an app's heap readings, OOMs and leaks to Headroom. Start at {@link dev.headroom.sdk.HeadroomAndroid} or {@link
 * dev.headroom.sdk.HeadroomDesktop}.
 *
 * <p>Whatever is not marked nullable is not null. The build tells NullAway so, since {@code NullMarked} needs Java 9.
 */
package dev.headroom.sdk;

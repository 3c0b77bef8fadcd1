apiVersion: v2
name: headroom
description: Heap telemetry for Android apps, with OOM rates, heap percentiles and leaks per device class
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"

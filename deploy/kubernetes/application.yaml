# An unchanged application image under Dwell. An init container copies the agent in, and the pod's labels name the service and its version.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: shop}
  template:
    metadata:
      labels: {app.kubernetes.io/name: shop, app.kubernetes.io/version: "1.4.0"}
    spec:
      initContainers:
        - name: dwell-agent
          image: dwell:0.1.0
          command: [cp, /opt/dwell/dwell-agent.jar, /dwell/]
          volumeMounts:
            - {name: dwell, mountPath: /dwell}
      containers:
        - name: shop
          image: shop:1.4.0
          env:
            - {name: JAVA_TOOL_OPTIONS, value: "-javaagent:/dwell/dwell-agent.jar"}
            - {name: DWELL_SERVER, value: "http://dwell:4141"}
            # The agent needs a folder to write in, also where the root file system is read-only.
            - {name: DWELL_TMP_DIR, value: /dwell}
            - name: DWELL_TOKEN
              valueFrom: {secretKeyRef: {name: dwell-tokens, key: ingest}}
            - name: DWELL_SERVICE
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/name']"}}
            - name: APP_VERSION
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/version']"}}
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - {name: DWELL_LABELS, value: "version=$(APP_VERSION),namespace=$(POD_NAMESPACE),host=$(NODE_NAME)"}
          volumeMounts:
            - {name: dwell, mountPath: /dwell}
      volumes:
        - name: dwell
          emptyDir: {}

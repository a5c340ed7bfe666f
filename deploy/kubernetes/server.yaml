# One Dwell server with its embedded store. Push the image of ../Dockerfile to your registry, name it below, and make the tokens:
#   kubectl create secret generic dwell-tokens --from-file=tokens --from-literal=ingest=THE_INGEST_TOKEN_IN_THAT_FILE
apiVersion: v1
kind: Service
metadata:
  name: dwell
spec:
  selector: {app: dwell}
  ports:
    - {name: http, port: 4141}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: dwell
spec:
  serviceName: dwell
  replicas: 1
  selector:
    matchLabels: {app: dwell}
  template:
    metadata:
      labels: {app: dwell}
    spec:
      # The service's own variables, such as DWELL_PORT, would look like settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: dwell
          image: dwell:0.1.0
          args: [--token-file, /etc/dwell/tokens, --max-disk, 40GB]
          ports:
            - {name: http, containerPort: 4141}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tokens, mountPath: /etc/dwell, readOnly: true}
      volumes:
        - name: tokens
          secret: {secretName: dwell-tokens}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}

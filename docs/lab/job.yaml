# Four shards over the APKs in a shared volume. Afterwards, in any pod that mounts it: lockstep merge /data/shards
apiVersion: batch/v1
kind: Job
metadata:
  name: lockstep
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
      containers:
        - name: lockstep
          image: lockstep:0.1.0 # Built from the Dockerfile, and pushed to your own registry.
          command: [sh, -c]
          # Indexes count from 0 and shards from 1. Exit 1 is a shard that did its work and has findings.
          args:
            - >-
              lockstep /data/apks --device sim:28 --device sim:35 --runs 4 --deadline 30m
              --shard "$((JOB_COMPLETION_INDEX + 1))/4" --out /data/shards || [ "$?" = 1 ]
          env:
            - name: LOCKSTEP_CACHE
              value: /data/cache
          resources:
            requests: { cpu: "2", memory: 3Gi }
            limits: { memory: 3Gi }
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: lockstep

# Eight shards of one class. Afterwards: darn report /course/results/*.jsonl --out=class.html
apiVersion: batch/v1
kind: Job
metadata:
  name: darn-class
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  template:
    spec:
      restartPolicy: OnFailure # a shard goes on from its own file
      automountServiceAccountToken: false
      containers:
        - name: darn
          image: darn-with-swipl # one of your own, with darn and whatever the tests need
          command: [darn, batch, /course/class]
          args:
            - --shard=$(SHARD)/8
            - --out=/course/results/$(SHARD).jsonl
            - --tests=/course/tests
            - --jobs=2
            - --
            - swipl
            - -g
            - run_tests
            - -t
            - halt
            - work.pl
            - tests.pl
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          resources:
            requests: {cpu: "2", memory: 4Gi}
          # darn's sandbox makes user namespaces and mounts, which the usual profiles forbid.
          securityContext:
            runAsUser: 1000
            allowPrivilegeEscalation: false
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
          volumeMounts:
            - {name: course, mountPath: /course}
      volumes:
        - name: course
          persistentVolumeClaim: {claimName: course}

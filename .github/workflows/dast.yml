name: DAST
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  baseline:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Start a seeded Inbox behind the read-only guard
        run: |
          deno install --frozen && deno task build
          mkdir -m 777 scan
          INBOX_TEST_BINARY=dist/main.js deno run -A tests/scripts/dast_target.ts 18080 scan/visits.jsonl > scan/target.log 2>&1 &
          curl --fail --retry 60 --retry-delay 1 --retry-connrefused http://127.0.0.1:18080/api/inbox/health
      - name: Scan
        run: |
          docker run --rm --network host --volume "$PWD/scan:/zap/wrk" zaproxy/zap-stable \
            zap-baseline.py -t http://127.0.0.1:18080 -J report.json -r report.html -I
      - name: The real pages were reached, and nothing of medium or high risk was found
        run: |
          deno run -R scripts/dast/evidence.ts scan/report.json scan/visits.jsonl
          jq --exit-status '[.site[].alerts[] | select(.riskcode | tonumber >= 2)] | length == 0' scan/report.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: scan
          path: scan

#!/usr/bin/env bash
# Puts other people's MCP, Wyoming and Xiaozhi programs where the tests in this folder look for them. They are large, and need Python and
# Node 22, so `npm test` does without them.
set -euo pipefail
peers="$(cd "$(dirname "$0")/../.." && pwd)/node_modules/.cache/peers"
mkdir -p "$peers"
cd "$peers"

arch=$(node -p process.arch)
npm install --prefix . --no-save --ignore-scripts --no-audit --no-fund --loglevel=error \
  @modelcontextprotocol/conformance@0.2.0-alpha.12 @modelcontextprotocol/inspector@2.19 oidc-provider@9.16 \
  "node22@npm:node-linux-$arch@22"
[ -x venv/bin/pip ] || python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check 'mcp==2.4.1' 'wyoming==1.11.0' \
  py-machineid numpy websockets aiohttp av opuslib requests
# Its other dependencies are for a sound card and a camera.
venv/bin/pip install --quiet --disable-pip-version-check --no-deps 'xiaozhi-sdk==0.5.1'

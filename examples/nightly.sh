#!/bin/sh
# Brings the warehouse up to date and fits the model again. From cron:
#
#   30 2 * * * /srv/sequela/nightly.sh postgres://reader@db.example.org/ehr /srv/sequela
#
# The password comes from ~/.pgpass. Each step replaces its file whole or not at all, and a running
# `sequela serve hospital.sequela` takes up the new model by itself.
set -eu
database=$1
folder=$2
warehouse=$folder/warehouse.duckdb

# On the first night and on Sundays, copy everything: that is how deleted visits leave the warehouse.
if [ ! -e "$warehouse" ] || [ "$(date +%u)" = 7 ]; then
  sequela import "$database" --into "$warehouse" --replace
else
  sequela import "$database" --into "$warehouse" --on-conflict replace --query "$(cat "$(dirname "$0")/changed-visits.sql")"
fi
sequela fit "$warehouse" -o "$folder/hospital.sequela"

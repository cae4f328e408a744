#!/usr/bin/env bash
# Plays every experiment again, draws its plots, and measures the speed. Names as arguments pick some of them.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release --locked
cardlab=target/release/cardlab

# The searching bots that the experiment `time` has played in a game.
timed_bots() {
    awk -F, -v game="$1" 'NR > 1 && $1 == game && $4 == 1 { print $3 }' results/time.csv | paste -sd, -
}

# The CSV of a learned reply, in a game and to a bot, with any further flags.
reply() {
    $cardlab exploit --game "$1" --bot "$2" --method learn "${@:3}" --out -
}

for name in ${@:-$(basename -s .toml experiments/*.toml) first exploit reply stopping playouts speed}; do
    if [[ $name == first ]]; then
        $cardlab run --game catching-farmers --bots mc,memory,heuristic,random --games 1000000 \
            --out results/first.csv --restart
        continue
    fi
    if [[ $name == exploit ]]; then
        $cardlab exploit --game catching-farmers --bot heuristic --hands 320 --out results/exploit.csv
        continue
    fi
    if [[ $name == stopping || $name == playouts ]]; then
        python3 results/comparing.py "$name"
        continue
    fi
    if [[ $name == reply ]]; then
        {
            for game in catching-farmers beaver-gang; do
                reply $game heuristic --games 200k
                reply $game memory --games 100k --steps 5M
                reply $game net --games 100k --steps 5M
            done
            reply catching-farmers mc --games 100k --steps 5M
            reply beaver-gang mc --games 20k --steps 500k
        } | awk 'NR == 1 || !/^game,/' >results/reply.csv.part
        mv results/reply.csv.part results/reply.csv
        continue
    fi
    if [[ $name == speed ]]; then
        for game in catching-farmers beaver-gang; do
            $cardlab bench --game $game --bots net,net:weights=large,expert --threads 1 --seconds 12 --out -
        done | awk 'NR == 1 || !/^game,/' >results/speed/net.csv.part
        mv results/speed/net.csv.part results/speed/net.csv
        $cardlab bench --out results/speed/bench.csv
        for level in avx512 avx2 neon plain; do
            # A level that this CPU lacks is refused as bad input.
            CARDLAB_SIMD=$level $cardlab bench --bots random,heuristic,mc --threads 1 --seconds 10 \
                --out "results/speed/$level.csv" || (($? == 2))
        done
        continue
    fi
    $cardlab run "experiments/$name.toml" --out "results/$name.csv" --restart >/dev/null
    files=("results/$name.csv")
    if [[ $name == behaviour ]]; then
        files=(results/behaviour-metrics.csv)
    fi
    if [[ $name == losses ]]; then
        files=(results/losses-by-kind.csv)
        for table in 1 2; do
            for bot in heuristic memory; do
                $cardlab analyse target/losses.jsonl --table $table --bot $bot --games 600 --out -
            done
        done | awk 'NR == 1 || !/^kind,/' >results/losses-by-kind.csv.part
        mv results/losses-by-kind.csv.part results/losses-by-kind.csv
    fi
    if [[ $name == time ]]; then
        for game in catching-farmers beaver-gang; do
            files+=("results/speed/time-$game.csv")
            $cardlab bench --game $game --bots "$(timed_bots $game)" --threads 1 --out "results/speed/time-$game.csv"
        done
    fi
    rm -f results/plots/"$name"-*.svg
    $cardlab report "${files[@]}" --svg results/plots
done

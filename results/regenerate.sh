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

# Writes results/speed/NAME.csv from `bench` on one thread, in each of some games, with any further flags.
bench() {
    for game in $2; do
        $cardlab bench --game "$game" --threads 1 "${@:3}" --out -
    done | awk 'NR == 1 || !/^game,/' >"results/speed/$1.csv.part"
    mv "results/speed/$1.csv.part" "results/speed/$1.csv"
}

for name in ${@:-$(basename -s .toml experiments/*.toml) first exploit reply stopping playouts speed levels}; do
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
        bench net "catching-farmers beaver-gang" --bots net,net:weights=large,expert --seconds 12
        $cardlab bench --out results/speed/bench.csv
        continue
    fi
    if [[ $name == levels ]]; then
        for level in avx512 avx2 neon plain; do
            # A level that this CPU lacks is refused as bad input.
            CARDLAB_SIMD=$level $cardlab run --game golf --bots random,random --games 2 >/dev/null || continue
            CARDLAB_SIMD=$level bench $level "catching-farmers beaver-gang golf" --bots heuristic --seconds 4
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

# shellcheck shell=bash
# ReactPHP, Revolt, Guzzle, php-amqplib and RabbitMQ, unpacked into the cache. Source common.sh first.
# They are not installed: that would start a broker as a system service.

# shellcheck source=scripts/lib/debian-suite.sh
. "${root:?}/scripts/lib/debian-suite.sh"

host_suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# Sets POLL_LIBRARIES, for php/tests/vendor/autoload.php.
need_php_libraries() {
    export POLL_LIBRARIES=${cache:?}/php-libraries
    local packages=(
        icinga-php-thirdparty php-amqplib php-phpseclib3 php-guzzlehttp-{guzzle,promises,psr7}
        php-psr-http-{client,factory,message} php-getallheaders php-symfony-deprecation-contracts
    )
    # The marker lists the packages, so that a cache from before the list grew is filled up.
    [ "$(cat "$POLL_LIBRARIES/complete" 2>/dev/null)" != "${packages[*]}" ] || return 0
    unpack_from_suite "$host_suite" "$POLL_LIBRARIES" "${packages[@]}"
    unpack_from_suite sid "$POLL_LIBRARIES" php-revolt-event-loop
    echo "${packages[*]}" >"$POLL_LIBRARIES/complete"
}

# Sets POLL_RABBITMQ, for php/tests/Support/RabbitMq.php.
need_rabbitmq() {
    export POLL_RABBITMQ=${cache:?}/rabbitmq
    [ ! -e "$POLL_RABBITMQ/complete" ] || return 0
    unpack_from_suite "$host_suite" "$POLL_RABBITMQ" rabbitmq-server \
        erlang-{asn1,base,crypto,eldap,inets,mnesia,os-mon,parsetools,public-key,runtime-tools,ssl} \
        erlang-{syntax-tools,tools,xmerl}
    # Debian's erl has its directory built in.
    # shellcheck disable=SC2016 # erl expands this
    sed -i 's|ROOTDIR=/usr/lib/erlang|ROOTDIR=$progdir/..|' "$POLL_RABBITMQ/usr/lib/erlang/bin/erl"
    touch "$POLL_RABBITMQ/complete"
}

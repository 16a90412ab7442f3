"""Airflow's Connections, which come before the environment. The fields are the providers' usual ones."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote, urlencode

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException

from seekcat.settings.credentials import Credentials, SmtpServer


class ConnectionIds(NamedTuple):
    store: str = "seekcat_db"
    telegram: str = "telegram_default"
    smtp: str = "smtp_default"
    aws: str = "aws_default"


def with_connections(credentials: Credentials, ids: ConnectionIds, *, sending: bool) -> Credentials:
    if store := _find(ids.store):
        credentials = replace(credentials, database_url=_database_url(store))
    if not sending:
        return credentials
    if telegram := _find(ids.telegram):
        credentials = replace(
            credentials,
            telegram_token=telegram.password or credentials.telegram_token,
            telegram_chat=telegram.host or credentials.telegram_chat,
            telegram_api=telegram.extra_dejson.get("api_url") or credentials.telegram_api,
        )
    if (smtp := _find(ids.smtp)) and smtp.host:
        credentials = replace(credentials, smtp=_smtp_server(smtp))
    if aws := _find(ids.aws):
        credentials = replace(credentials, bedrock=_bedrock_options(aws))
    return credentials


def _find(conn_id: str) -> Connection | None:
    try:
        found: Connection = Connection.get(conn_id)
    except AirflowNotFoundException:
        return None
    return found


def _database_url(connection: Connection) -> str:
    if connection.conn_type == "sqlite":
        return f"sqlite:///{connection.host or connection.schema}"
    user, password = (quote(part or "", safe="") for part in (connection.login, connection.password))
    tls = urlencode({name: value for name, value in connection.extra_dejson.items() if name.startswith("ssl")})
    return f"postgresql://{user}:{password}@{connection.host}:{connection.port or 5432}/{connection.schema or ''}?{tls}"


def _smtp_server(connection: Connection) -> SmtpServer:
    extra = connection.extra_dejson
    no_ssl, no_tls = (str(extra.get(name)).lower() == "true" for name in ("disable_ssl", "disable_tls"))
    port = connection.port or (587 if no_ssl else 465)
    scheme = "smtp+plain" if no_ssl and no_tls else "smtp" if no_ssl or port in (25, 587) else "smtps"
    return SmtpServer(
        scheme, str(connection.host), port, connection.login, connection.password, extra.get("from_email")
    )


def _bedrock_options(connection: Connection) -> dict[str, str]:
    extra = connection.extra_dejson
    options = {
        "aws_access_key_id": connection.login,
        "aws_secret_access_key": connection.password,
        "credentials_profile_name": extra.get("profile_name"),
    } | {name: extra.get(name) for name in ("aws_session_token", "region_name", "endpoint_url")}
    return {name: value for name, value in options.items() if value}

"""Keys, accounts and grants."""

from vicinage.client.connection import Connection, Json


class AccountMethods(Connection):
    def create_key(self, name: str) -> str:
        return str(self.request("POST", "/keys", json={"name": name})["key"])

    def list_keys(self) -> list[Json]:
        return list(self.items("/keys"))

    def revoke_key(self, key_id: int) -> None:
        self.request("DELETE", f"/keys/{key_id}")

    def create_account(self, name: str, *, administrator: bool = False) -> str:
        """Returns its generated password."""
        account = {"name": name, "role": "administrator" if administrator else "researcher"}
        return str(self.request("POST", "/accounts", json=account)["password"])

    def reset_password(self, account: str) -> str:
        return str(self.request("POST", f"/accounts/{account}/password")["password"])

    def give(self, account: str, resource: str, target: str) -> None:
        """Give an account a `study`, `file` or `job`, or the right to change a `geography`."""
        self.request("PUT", f"/accounts/{account}/grants/{resource}/{target}")

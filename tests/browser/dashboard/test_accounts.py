"""Signing in, and who may see what."""

from playwright.sync_api import expect


def test_signing_in_opens_the_page_asked_for(visit, stack):
    dashboard = visit()
    dashboard.open("/audit")
    dashboard.sign_in("admin", "not the password")
    expect(dashboard.main.get_by_role("alert")).to_be_visible()
    dashboard.inspect()
    dashboard.sign_in("admin", stack.password)
    dashboard.sees("Exports, deletions and changes of access")

    dashboard.page.context.clear_cookies()
    dashboard.go("Studies")
    dashboard.sign_in("admin", stack.password)
    dashboard.sees("Your studies")

    dashboard.press("Sign out", dashboard.page)
    expect(dashboard.field("Password")).to_be_visible()
    assert dashboard.page.request.get(f"{stack.url}/api/v1/me").status == 401


def test_a_researcher_sees_a_study_while_it_is_given(administrator, visit, demo, name):
    administrator.go("Accounts")
    administrator.confirm("Create account", Name=name)
    researcher = visit(name, administrator.group("the password").inner_text())
    administrator.inspect()
    researcher.go("Studies")
    researcher.sees("No studies yet")
    expect(researcher.page.get_by_role("link", name="Audit log")).to_have_count(0)

    administrator.follow(name)
    administrator.choose("Study", "demo")
    administrator.press("Give access")
    expect(administrator.row("demo")).to_be_visible()
    administrator.inspect()
    researcher.open("/studies/demo/analyses")
    researcher.sees("Jobs on this study")
    researcher.inspect()

    administrator.press("Withdraw")
    administrator.sees("Nothing yet")
    researcher.page.reload()
    expect(researcher.main.get_by_role("alert")).to_contain_text("demo")
    administrator.go("Audit log")
    expect(administrator.row(name)).to_have_count(3)
    administrator.inspect()


def test_keys_and_passwords(visit, client, http, name):
    account = client.request("POST", "/accounts", json={"name": name})
    dashboard = visit(**account)
    dashboard.go("API keys")
    dashboard.confirm("Create key", Name="laptop")
    bearer = {"Authorization": f"Bearer {dashboard.group('the key').inner_text()}"}
    assert http.get("/api/v1/me", headers=bearer).json()["name"] == name
    dashboard.inspect()
    dashboard.confirm("Revoke")
    dashboard.sees("Revoked")
    assert http.get("/api/v1/me", headers=bearer).status_code == 401

    dashboard.go("Password")
    dashboard.field("Current password").fill(account["password"])
    for label in ("New password", "New password again"):
        dashboard.field(label).fill("a longer password")
    dashboard.inspect()
    dashboard.press("Change password")
    dashboard.sees("Your password is changed")
    visit(name, "a longer password")

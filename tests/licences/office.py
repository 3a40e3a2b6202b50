from tables.licences.operations import record_licence


def license_until(pit, number, expires, by="601", **more):
    given = {"staff": pit.person(number), "number": f"GB-{number}", "expires": expires, **more}
    return record_licence(pit.act(by), signer=pit.signer(by), **given)

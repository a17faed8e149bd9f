// Signs every device in whenever the sign-in screen shows, and checks that it worked on each:
//   SHOP_PASSWORD=lockstep lockstep demo --hooks example/sign-in.rhai

fn on_start(run) {
    this.typed = 0;
}

fn choose(screen) {
    if !screen.has(#{ id: "sign_in" }) {
        this.typed = 0;
        return; // The strategy chooses.
    }
    this.typed += 1;
    switch this.typed {
        1 => type_into(screen.find("User name"), "demo"),
        2 => type_into(screen.find("Password"), secret("SHOP_PASSWORD")),
        3 => tap(screen.find(#{ id: "sign_in" })),
    }
}

fn after_step(step) {
    for device in step.devices {
        if this.typed == 3 && device.screen.has(#{ id: "sign_in" }) {
            fail(device, "The demo account was refused");
        }
    }
}

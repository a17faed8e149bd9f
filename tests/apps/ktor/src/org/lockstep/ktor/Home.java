package org.lockstep.ktor;

import android.app.Activity;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import io.ktor.client.HttpClient;
import io.ktor.client.HttpClientConfig;
import io.ktor.client.engine.cio.CIO;
import io.ktor.client.engine.cio.CIOEngineConfig;
import io.ktor.client.request.HttpRequestBuilder;
import io.ktor.client.request.HttpRequestKt;
import io.ktor.client.statement.HttpResponse;
import io.ktor.client.statement.HttpResponseKt;
import io.ktor.client.statement.HttpStatement;
import io.ktor.http.HttpMethod;
import java.nio.charset.StandardCharsets;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlin.jvm.functions.Function1;
import kotlin.jvm.functions.Function2;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineScope;

/** Calls a server through Ktor's own engine, which has its own TLS on {@code java.nio}. */
public final class Home extends Activity {
  private final HttpClient client =
      new HttpClient(CIO.INSTANCE.create(new Defaults()), new HttpClientConfig<>());
  private LinearLayout column;
  private TextView status;

  private static final class Defaults implements Function1<CIOEngineConfig, Unit> {
    @Override
    public Unit invoke(CIOEngineConfig config) {
      return Unit.INSTANCE;
    }
  }

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    column.setFitsSystemWindows(true);
    status = new TextView(this);
    column.addView(status);
    setContentView(column);
    new Call("Menu", "GET", "https://api.orders.test/menu");
    new Call("Order", "POST", "https://api.orders.test/orders");
    new Call("Hours", "GET", "http://api.orders.test/hours");
    new Call("Balance", "GET", "https://bank.orders.test/balance");
  }

  private final class Call implements View.OnClickListener, Runnable {
    private final HttpRequestBuilder request = new HttpRequestBuilder();

    Call(String label, String method, String url) {
      HttpRequestKt.url(request, url);
      request.setMethod(new HttpMethod(method));
      Button button = new Button(Home.this);
      button.setText(label);
      button.setOnClickListener(this);
      column.addView(button);
    }

    @Override
    public void onClick(View button) {
      new Thread(this).start();
    }

    @Override
    public void run() {
      try {
        show(textOf(send()));
      } catch (InterruptedException ended) {
        throw new IllegalStateException(ended);
      }
    }

    private HttpResponse send() throws InterruptedException {
      return BuildersKt.runBlocking(
          EmptyCoroutineContext.INSTANCE,
          new Function2<CoroutineScope, Continuation<? super HttpResponse>, Object>() {
            @Override
            public Object invoke(CoroutineScope scope, Continuation<? super HttpResponse> next) {
              return new HttpStatement(request, client).execute(next);
            }
          });
    }
  }

  private static String textOf(final HttpResponse response) throws InterruptedException {
    return BuildersKt.runBlocking(
        EmptyCoroutineContext.INSTANCE,
        new Function2<CoroutineScope, Continuation<? super String>, Object>() {
          @Override
          public Object invoke(CoroutineScope scope, Continuation<? super String> next) {
            return HttpResponseKt.bodyAsText(response, StandardCharsets.UTF_8, next);
          }
        });
  }

  private void show(final String text) {
    runOnUiThread(
        new Runnable() {
          @Override
          public void run() {
            status.setText(text);
          }
        });
  }
}

/** What the verbs that hand out credentials, {@code add-user} and {@code enroll}, share. */
package io.nightgrid.cli.credentials;
